// A part where it meets its parent, and the kinds of joint that it may be.
#pragma once

#include "mechanism/assembly.hpp"
#include "mechanism/contacts.hpp"

namespace sinew::machine {

struct Seat {
    const Workshop& workshop;
    const Assembly& assembly;
    const Component& part;
    const Lump &lump, &parent;
    std::vector<Spot> contact;
    Spread patch;            ///< Of the contact.
    Spread grip;             ///< Of its closest spots alone.
    std::vector<Vec3> load;  ///< Points of the part and of all that hangs from it.
    bool told = false;       ///< The artist or the user says that it is of the kind being tried, so do not doubt it.

    /// The file keeps it apart, which is some sign that it moves. Any shell of a merged mesh is no such sign.
    [[nodiscard]] bool set_apart() const { return workshop.shells[part.shells[0]].label >= 0; }

    /// The file keeps it with the base, as it does a crate beside a house.
    [[nodiscard]] bool is_scenery() const { return are_kin(workshop, part, assembly.parts[assembly.root]); }
};

struct Guess {
    Vec3 pivot;
    Articulation motion;
    bool sure = false;
};

/// `point`, moved along the unit vector `direction` to `place`.
inline Vec3 moved_to(Vec3 point, Vec3 direction, float place) {
    return point + direction * (place - dot(point, direction));
}

/// A fan, a propeller or a gear: flat, the same after part of a turn, and held at its hub.
std::optional<Guess> as_rotor(const Seat& seat);
/// An upright disc on an axle, whatever else is fixed to it.
std::optional<Guess> as_flywheel(const Seat& seat);
/// A drum with a crank, held at both ends.
std::optional<Guess> as_windlass(const Seat& seat);
/// It covers the top of its parent, and hinges on a long side: the back, unless the lock is there.
std::optional<Guess> as_lid(const Seat& seat);
/// A slab in or on the top of its parent, hinged away from its handle, or else at its high edge.
std::optional<Guess> as_hatch(const Seat& seat);
/// An upright slab, hinged at the edge that is away from its twin, or else from its handle.
std::optional<Guess> as_door(const Seat& seat);
/// A box within its parent, with one end at the parent's side.
std::optional<Guess> as_drawer(const Seat& seat);
/// The contact is part of a sphere: its normals run every way, and meet in one point.
std::optional<Guess> as_ball(const Seat& seat);
/// It stands on its parent, on a foot that is round or that it overhangs.
std::optional<Guess> as_turret(const Seat& seat);
/// Anything else that reaches out from a small contact: a boom, a bucket, a gun on its trunnions, an open lid.
std::optional<Guess> as_arm(const Seat& seat);

/// Where a slab's handle is, from -1 to 1 along `across` and `along`: it is what stands out of the faces. Both are 0 if
/// nothing does.
std::pair<float, float> handle_place(const Lump& slab, Vec3 normal, Vec3 across, Vec3 along);

}  // namespace sinew::machine
