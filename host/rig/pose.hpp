// Poses, and the forward kinematics that place a rig's joints in them.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace sinew {

/// No joint's own axes enter into a pose: a turn about `JointAxes::hinge` bends any rig's elbow.
struct Pose {
    /// For each joint, its turn about its own place, relative to its carrier, in the skeleton's axes at rest.
    std::vector<Quat> turns;
    Vec3 shift;  ///< Of the whole body.
};

Pose rest_pose(const Rig& rig);

/// For each joint, the map from the world at rest to the posed world, as `Backend::skin` and `clip_from_poses` take
/// them. Helper joints follow their rules, whatever their own turns.
std::vector<Affine> joint_motions(const Rig& rig, const Pose& pose);

/// The pose that has these motions. Only the first root's shift is kept.
Pose pose_from_motions(const Rig& rig, std::span<const Affine> motions);

/// How the joint is turned in the world: its own turn, then those of all that carry it.
Quat world_turn(const Rig& rig, const Pose& pose, int joint);

/// Turns the joint further, by the least that points its bone along `direction` in the posed world.
void aim_bone(const Rig& rig, Pose& pose, int joint, Vec3 direction);

/// The angle in radians, about the joint's hinge, from its carrier's bone to its own at rest: 0 for a straight limb.
float rest_bend(const Rig& rig, int joint);

/// A turn as a twist about a bone, followed by a swing across it.
struct SwingTwist {
    Vec3 swing;       ///< Its axis, times its angle in radians.
    float twist = 0;  ///< In radians, from -π to π.
};
SwingTwist swing_and_twist(Quat turn, Vec3 along);

/// A helper's turn relative to its parent, given the parent's turn and that of the joint at the end of its bone.
Quat driven_turn(const Rig& rig, const Drive& drive, Quat parent_turn, Quat next_turn);

/// The weight of a corrective's morph target, given the turn of its joint.
float corrective_weight(const Rig& rig, const Corrective& corrective, Quat turn);

}  // namespace sinew
