// Poses, and the forward kinematics that place a rig's joints in them.
#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace sinew {

/// No joint's own axes enter into a pose: a rotation about `JointAxes::hinge` bends any rig's elbow.
struct Pose {
    /// For each joint, its rotation about its own position, relative to its carrier, in the skeleton's axes at rest.
    std::vector<Quat> rotations;
    Vec3 translation;  ///< Of the whole body.
};

Pose rest_pose(const Rig& rig);

/// For each joint, the map from the world at rest to the posed world, as `Backend::skin` and `clip_from_poses` take
/// them. Helper joints follow their rules, whatever their own rotations.
std::vector<Affine> skinning_matrices_of(const Rig& rig, const Pose& pose);

/// The pose that has these skinning matrices. Only the first root's translation is kept.
Pose pose_from_matrices(const Rig& rig, std::span<const Affine> matrices);

/// How the joint is rotated in the world: its own rotation, then those of all that carry it.
Quat world_rotation(const Rig& rig, const Pose& pose, int joint);

/// Rotates the joint further, by the least that points its bone along `direction` in the posed world.
void aim_bone(const Rig& rig, Pose& pose, int joint, Vec3 direction);

/// The angle in radians, about the joint's hinge, from its carrier's bone to its own at rest: 0 for a straight limb.
float rest_bend(const Rig& rig, int joint);

/// A rotation as a twist about a bone, followed by a swing across it.
struct SwingTwist {
    Vec3 swing;       ///< Its axis, times its angle in radians.
    float twist = 0;  ///< In radians, from -π to π.
};
SwingTwist swing_and_twist(Quat rotation, Vec3 along);

/// A helper's rotation relative to its parent, given the parent's rotation and that of the joint at the end of its
/// bone.
Quat driven_rotation(const Rig& rig, const Drive& drive, Quat parent_rotation, Quat next_rotation);

/// The weight of a corrective's morph target, given the rotation of its joint.
float corrective_weight(const Rig& rig, const Corrective& corrective, Quat rotation);

}  // namespace sinew
