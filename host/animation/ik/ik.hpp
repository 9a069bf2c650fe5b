// Inverse kinematics. Each solver changes a pose's turns and nothing else, so what it leaves is plain FK.
#pragma once

#include <optional>
#include <span>

#include "core/rotation.hpp"
#include "rig/pose.hpp"

namespace sinew::motion {

/// The turn that lies `share` of the short way from `from` to `to`.
Quat mixed_turn(Quat from, Quat to, float share);

/// In radians, from 0 to π.
float angle_of(Quat turn);

/// A turn about a point.
Affine pivoted(Quat turn, Vec3 pivot);

/// Where a point at rest goes when `joint` carries it.
Vec3 posed_point(const Rig& rig, const Pose& pose, int joint, Vec3 point);
Vec3 posed_joint(const Rig& rig, const Pose& pose, int joint);

/// The inverse of `world_turn`.
void set_world_turn(const Rig& rig, Pose& pose, int joint, Quat turn);

/// Turns the joint further, by `turn` in the posed world's axes.
void add_world_turn(const Rig& rig, Pose& pose, int joint, Quat turn);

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

/// Turns the chain's last joint, a head or an eye, to face `target` and stay level. The others share the turn.
void look_at(const Rig& rig, Pose& pose, std::span<const int> chain, Vec3 target, bool within_limits);

/// A turn from angles in radians: about the hinge, across it, and about the bone. Equal angles on the two sides give a
/// mirrored pose.
Quat turn_by_angles(const Rig& rig, int joint, Vec3 bend_sway_twist);

/// The turn, brought within what a joint of this role can do. A root is free.
Quat limited_turn(const Rig& rig, int joint, Quat turn);

/// Takes these joints of `pose` back toward `from`: all the way if `share` is 0, and not at all if it is 1.
void blend_joints(Pose& pose, const Pose& from, std::span<const int> joints, float share);

}  // namespace sinew::motion
