// The poses that each body plan is tested in, and the range of each joint.
#pragma once

#include <string>
#include <vector>

#include "rig/pose.hpp"

namespace sinew {

struct NamedPose {
    std::string name;  ///< Such as "arms_overhead". docs/testing.md lists them.
    Pose pose;
};

/// The poses of the rig's plan. They are stated by role, in the creature's own directions, so they come out alike
/// from any rest pose. A pose for which the rig has no joint is left out.
std::vector<NamedPose> named_poses(const Rig& rig);

/// How far a joint turns from rest, in radians, by its role.
struct JointRange {
    float least_bend = 0, most_bend = 0;  ///< About its hinge.
    float sway = 0;                       ///< Either way, across its hinge.
    float twist = 0;                      ///< Either way, about `twist_axis`.
};
JointRange range_of(const Rig& rig, int joint);

/// The joint's own bone; but a hand twists about its forearm.
Vec3 twist_axis(const Rig& rig, int joint);

/// The turns that take a joint to the ends of its range, and half way to its fullest bend.
std::vector<Quat> sweep_of(const Rig& rig, int joint);

}  // namespace sinew
