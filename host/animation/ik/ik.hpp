// Inverse kinematics. Each solver changes a pose's rotations and nothing else, so what it leaves is plain FK.
#pragma once

#include <optional>
#include <span>

#include "core/rotation.hpp"
#include "rig/pose.hpp"

namespace sinew::animation {

/// The rotation that lies `fraction` of the short way from `from` to `to`.
Quat mix_rotations(Quat from, Quat to, float fraction);

/// In radians, from 0 to π.
float angle_of(Quat rotation);

/// Where a point at rest goes when `joint` carries it.
Vec3 posed_point(const Rig& rig, const Pose& pose, int joint, Vec3 point);
Vec3 posed_joint(const Rig& rig, const Pose& pose, int joint);

/// The inverse of `world_rotation`.
void set_world_rotation(const Rig& rig, Pose& pose, int joint, Quat rotation);

/// Rotates the joint further, by `rotation` in the posed world's axes.
void add_world_rotation(const Rig& rig, Pose& pose, int joint, Quat rotation);

/// The point that a solver brings to its target.
struct Effector {
    int joint = -1;  ///< That carries it.
    Vec3 point;      ///< At rest.
};

/// Bends `lower` about its hinge, the way that it naturally closes, and swings `upper`. A target out of reach is
/// pointed at. The knee faces `pole`; with none, the limb rolls as little as it can.
void reach_with_two_bones(const Rig& rig, Pose& pose, int upper, int lower, const Effector& effector, Vec3 target,
                          const std::optional<Vec3>& pole = {});

/// The way that the knee or elbow at `lower` points at rest: a unit vector across the line from `upper` to `end`.
Vec3 knee_direction(const Rig& rig, int upper, int lower, Vec3 end);

/// Shares the bend along a chain of any length, whose joints are listed outward.
void reach_with_chain(const Rig& rig, Pose& pose, std::span<const int> chain, const Effector& effector, Vec3 target,
                      bool within_limits);

/// Rotates the chain's last joint, a head or an eye, to face `target` and stay level. The others share the rotation.
void look_at(const Rig& rig, Pose& pose, std::span<const int> chain, Vec3 target, bool within_limits);

/// A rotation from angles in radians: about the hinge, across it, and about the bone. Equal angles on the two sides
/// give a mirrored pose.
Quat rotation_from_angles(const Rig& rig, int joint, Vec3 bend_sway_twist);

/// The rotation, brought within what a joint of this role can do. A root is free.
Quat clamped_rotation(const Rig& rig, int joint, Quat rotation);

/// Takes these joints of `pose` back toward `from`: all the way if `fraction` is 0, and not at all if it is 1.
void blend_joints(Pose& pose, const Pose& from, std::span<const int> joints, float fraction);

}  // namespace sinew::animation
