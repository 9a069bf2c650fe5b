// The joints of a rigid mechanism. docs/mechanisms.md describes them.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "sinew/geometry.hpp"

namespace sinew {

/// How one joint of a mechanism moves. Its pivot is the joint's position.
struct Articulation {
    /// "hinge" and "wheel" turn about the axis, a wheel without limit. "slider" moves along it. "ball" leans away from
    /// it, by up to `most`. "piston" points at `target`. "fixed" does not move.
    std::string type = "fixed";
    Vec3 axis;  ///< A unit vector, in the world at rest. Turns are anticlockwise as seen from its tip.
    /// From rest, in degrees. For a slider, and for the change in a piston's length, in the model's units.
    float least = 0, most = 0;
    int driver = -1;  ///< If not -1, this joint moves `ratio` times as far as that one.
    float ratio = 1;
    int target = -1;  ///< The joint at a piston's other end.
};

struct Plane {
    Vec3 point, normal;
};

/// What the user knows of one joint, in world space. Whatever is left empty is found from the model.
struct StatedJoint {
    std::string name;          ///< Without a `part`, that of a joint that is found anyway, and is to be corrected.
    std::string part;          ///< A node, mesh or material name, a shell or a region, as for `RigidPart`.
    std::optional<Plane> cut;  ///< Splits the part, and takes only the side that the normal points to.
    std::string type, parent;
    std::optional<Vec3> pivot, axis;
    std::optional<std::array<float, 2>> range;
    std::string driver, target;
    float ratio = 1;
};

}  // namespace sinew
