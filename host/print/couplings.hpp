// The ball joints and pinned hinges of an articulated print. Lengths are in millimetres, and angles in radians.
#pragma once

#include "print/distance_grid.hpp"

namespace sinew::print {

enum class Fitting {
    ball,   ///< In a socket with a round mouth, and a slot that lets it bend further in one plane.
    hinge,  ///< A ring on a stem, about the pin of a fork.
    spool,  ///< For machines: a barrel about a pin, between two cheeks.
};

/// The socket, fork or pin belongs to the parent's solid, and the ball, ring or barrel to the joint's own.
struct Coupling {
    int joint = 0;
    Fitting fitting = Fitting::ball;
    bool at_trunk = false;      ///< It is the first in a leg, an arm, a wing or a fin.
    Vec3 centre, along, axis;   ///< `along` points into the joint's own solid, and `axis` is across it.
    Vec3 normal;                ///< Of the cut through the material: `along`, unless the limb is bent already.
    float radius = 0;           ///< Of the outside of the socket, fork or cheeks.
    float core = 0, neck = 0;   ///< Radii: of the ball, ring or barrel, and of the stem and the pin.
    float play = 0;             ///< The clearance, and what the grid may take from it.
    float swing = 0;            ///< How far a ball leans in every direction.
    float least = 0, most = 0;  ///< How far it bends about `axis`.
    float reach = 0;            ///< How far from the centre the material is cut back for clearance.
    float width = 0;            ///< Half the length of the ring or barrel.
    float cheek = 0;            ///< The thickness of a spool's cheeks.
    float shaft = 0;            ///< Where on the axis a spool's pin ends, if it must go on to find the parent.

    /// A stem must not touch the lip, but it is not printed there, so less than the play will do.
    [[nodiscard]] float stop() const { return 0.7F * play; }
    [[nodiscard]] float stem_length() const { return radius + play + 2 * neck; }
    /// Holds all that the coupling adds or cuts.
    [[nodiscard]] Box zone(float border) const;
};

/// All that lies within an angle of a unit vector, as seen from the origin.
class Cone {
public:
    Cone(Vec3 axis, float angle) : axis_(axis), cosine_(std::cos(angle)), sine_(std::sin(angle)) {}
    [[nodiscard]] float distance_to(Vec3 point) const;

private:
    Vec3 axis_;
    float cosine_, sine_;
};

/// A coupling's signed distances.
class CouplingShape {
public:
    explicit CouplingShape(const Coupling& coupling);

    /// What the parent gains, and what it then loses.
    [[nodiscard]] float housing(Vec3 point) const;
    [[nodiscard]] float cavity(Vec3 point) const;
    /// What the joint's own solid gains.
    [[nodiscard]] float insert(Vec3 point) const;
    /// What is cut from a limb's material, on the parent's side or the joint's own.
    [[nodiscard]] float relief(Vec3 point, bool of_parent) const;

private:
    [[nodiscard]] Vec3 across(Vec3 at) const { return at - form_.axis * dot(at, form_.axis); }
    [[nodiscard]] float retained_material(Vec3 at, bool of_parent) const;

    Coupling form_;
    Cone mouth_, slot_;       ///< Where the middle of the stem may go.
    Cone taper_, own_mitre_;  ///< What the joint's own material keeps. The parent's keeps the mirror image.
};

/// Cuts clearance for the couplings out of one solid, and adds its parts of them. Solid k + 1 begins at coupling
/// k, and hangs on `parents[k]`.
void fit_couplings(DistanceGrid& material, int solid, std::span<const Coupling> couplings,
                   std::span<const int> parents);

/// Solid 0 is the trunk or the base, and solid k + 1 begins at coupling k.
struct Segments {
    std::vector<Coupling> couplings;
    std::vector<int> parents;  ///< For each coupling, the solid that holds it.
    std::vector<SolidMesh> meshes;
    float lost = 0;             ///< The volume of what the cuts left loose, and is not in the meshes.
    std::vector<int> severing;  ///< The joints whose cuts left more than a negligible volume loose.
};

}  // namespace sinew::print
