// The rules by which helper joints and corrective shapes follow a pose.
#pragma once

#include <string>

#include "sinew/geometry.hpp"

namespace sinew {

/// The rule of a helper joint, which takes shares of how its parent turns from rest.
struct Drive {
    int joint = 0;         ///< The helper, in `stored_skeleton`.
    float swing = 1;       ///< Of the parent's turn across its bone.
    float twist = 1;       ///< Of the parent's turn about its bone.
    float next_twist = 0;  ///< Of the turn about that bone of the joint at its end.
};

/// The rule of a morph target that mends the skin as a joint bends.
struct Corrective {
    int joint = 0;       ///< In `stored_skeleton`.
    std::string target;  ///< Its name in each mesh that has it.
    Vec3 axis;           ///< A unit vector, in the joint's own axes.
    /// Its weight rises from 0 to 1 as the swing about `axis` goes from `from` to `peak` degrees. It then falls to 0
    /// at `to`, or stays at 1 if `to` is not above `peak`.
    float from = 0, peak = 90, to = 0;
};

}  // namespace sinew
