// Which joints of one skeleton drive those of another.
#pragma once

#include "animation/generate/actor.hpp"

namespace sinew::motion {

/// A joint's turn in the world is a mix of two of the source's, after `alignment`.
struct JointMatch {
    int first = -1, second = -1;  ///< -1 for a joint that only follows its carrier.
    float share = 0;              ///< Of the second.
    Quat alignment;               ///< Takes the joint's part of the body from its own rest pose to the source's.
};

/// For each of the target's joints: by role, along a chain of another length by its place, and else by name.
std::vector<JointMatch> match_joints(const Actor& source, const Actor& target);

}  // namespace sinew::motion
