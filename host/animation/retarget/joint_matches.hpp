// Which joints of one skeleton drive those of another.
#pragma once

#include "animation/normalized_rig.hpp"

namespace sinew::animation {

/// A joint's rotation in the world is a mix of two of the source's, after `alignment`.
struct JointMatch {
    int first = -1, second = -1;  ///< -1 for a joint that only follows its carrier.
    float fraction = 0;           ///< Of the second.
    Quat alignment;               ///< Takes the joint's part of the body from its own rest pose to the source's.
};

/// For each of the target's joints: by role, along a chain of another length by its position, and else by name.
std::vector<JointMatch> match_joints(const NormalizedRig& source, const NormalizedRig& target);

}  // namespace sinew::animation
