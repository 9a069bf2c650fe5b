// The ball joints and pinned hinges of an articulated print. Lengths are in millimetres.
#pragma once

#include "distance_block.hpp"
#include "puppet.hpp"
#include "sinew/print.hpp"

namespace sinew::print {

/// The socket or the fork belongs to the parent's solid, and the ball or the tongue to the joint's own.
struct Coupling {
    int joint = 0;
    bool hinged = false;
    Vec3 centre, along, axis;  ///< `along` points into the joint's own solid, and a hinge's `axis` is across it.
    float radius = 0;          ///< Of the outside of the socket or fork.
    float core = 0, neck = 0;  ///< Radii: of the ball or tongue, and of its stem.
    float play = 0;            ///< The clearance, and what the grid may take from it.
    float swing = 0;           ///< Radians either way.
    float reach = 0;           ///< How far from the centre the flesh is cut back to make way.

    // Signed distances.
    /// What the parent gains, and what it then loses.
    [[nodiscard]] float housing(Vec3 point) const { return distance(point, centre) - radius; }
    [[nodiscard]] float cavity(Vec3 point) const;
    /// What the joint's own solid gains.
    [[nodiscard]] float insert(Vec3 point) const;
    /// What is cut from the flesh of the parent, or of the joint's own solid.
    [[nodiscard]] float relief(Vec3 point, bool of_parent) const;
};

/// Couplings for the joints that are thick enough for one and far enough apart, parents first. The puppet and `body`
/// are in the printer's space. `fused` marks joints that must get none.
std::vector<Coupling> plan_couplings(const Puppet& puppet, const Block& body, const PrintOptions& options,
                                     const std::vector<bool>& fused);

}  // namespace sinew::print
