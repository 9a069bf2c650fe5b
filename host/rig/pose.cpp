#include "rig/pose.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

Quat turn_of(const Affine& motion) {
    const Vec3 x = normalized(motion.x), z = normalized(cross(x, motion.y));
    return length(z) > 0 ? rotation_to_axes(x, cross(z, x), z) : Quat{};
}

}  // namespace

Pose rest_pose(const Rig& rig) {
    return {std::vector<Quat>(rig.size()), {}};
}

std::vector<Affine> joint_motions(const Rig& rig, const Pose& pose) {
    std::vector<Quat> turns = pose.turns;
    for (const Drive& drive : rig.drives) {
        const int parent = rig.axes[drive.joint].carrier, next = rig.axes[parent].next;
        turns[drive.joint] = driven_turn(rig, drive, pose.turns[parent], next < 0 ? Quat{} : pose.turns[next]);
    }
    std::vector<Affine> motions(rig.size());
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        const Affine above = carrier < 0 ? Affine{.origin = pose.shift} : motions[carrier];
        const Quat turn = turns[joint];
        // A joint that does not turn gets its carrier's very numbers, so that skin on both is seen to be rigid.
        const bool still = turn.x == 0 && turn.y == 0 && turn.z == 0;
        const Vec3 pivot = rig.position(joint);
        motions[joint] = still ? above : above * rotation_about_point(turn, pivot);
    }
    return motions;
}

Pose pose_from_motions(const Rig& rig, std::span<const Affine> motions) {
    Pose pose = rest_pose(rig);
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        pose.turns[joint] = (carrier < 0 ? Quat{} : inverse(turn_of(motions[carrier]))) * turn_of(motions[joint]);
    }
    const int root = rig.order.front();
    pose.shift = map_point(motions[root], rig.position(root)) - rig.position(root);
    return pose;
}

Quat world_turn(const Rig& rig, const Pose& pose, int joint) {
    Quat turn;
    for (; joint >= 0; joint = rig.axes[joint].carrier) turn = pose.turns[joint] * turn;
    return turn;
}

void aim_bone(const Rig& rig, Pose& pose, int joint, Vec3 direction) {
    const Vec3 wanted = rotate(inverse(world_turn(rig, pose, rig.axes[joint].carrier)), direction);
    Quat& turn = pose.turns[joint];
    turn = rotation_between(rotate(turn, rig.axes[joint].along), normalized(wanted)) * turn;
}

float rest_bend(const Rig& rig, int joint) {
    const JointAxes& axes = rig.axes[joint];
    if (axes.carrier < 0) return 0;
    const Vec3 above = rig.position(joint) - rig.position(axes.carrier);
    return std::atan2(dot(cross(above, axes.along), axes.hinge), dot(above, axes.along));
}

SwingTwist swing_and_twist(Quat turn, Vec3 along) {
    const float sign = turn.w < 0 ? -1 : 1;
    const float twist = 2 * std::atan2(sign * dot({turn.x, turn.y, turn.z}, along), sign * turn.w);
    const Quat swing = turn * rotation_about(along, -twist);
    const Vec3 axis = Vec3{swing.x, swing.y, swing.z} * (swing.w < 0 ? -1.0F : 1.0F);
    return {normalized(axis) * (2 * std::atan2(length(axis), std::abs(swing.w))), twist};
}

Quat driven_turn(const Rig& rig, const Drive& drive, Quat parent_turn, Quat next_turn) {
    const Vec3 along = rig.axes[rig.axes[drive.joint].carrier].along;
    const SwingTwist own = swing_and_twist(parent_turn, along);
    const float twist = drive.twist * own.twist + drive.next_twist * swing_and_twist(next_turn, along).twist;
    if (drive.swing == 1 || length(own.swing) == 0) return rotation_about(along, twist - own.twist);
    const Quat swing = rotation_about(normalized(own.swing), drive.swing * length(own.swing));
    return inverse(parent_turn) * swing * rotation_about(along, twist);
}

float corrective_weight(const Rig& rig, const Corrective& corrective, Quat turn) {
    const Vec3 axis = rotate(rig.skeleton.joints[corrective.joint].orientation, corrective.axis);
    const float degrees = dot(swing_and_twist(turn, rig.axes[corrective.joint].along).swing, axis) / radians(1);
    if (degrees <= corrective.from) return 0;
    if (degrees < corrective.peak) return (degrees - corrective.from) / (corrective.peak - corrective.from);
    if (corrective.to <= corrective.peak) return 1;
    return std::max(0.0F, (corrective.to - degrees) / (corrective.to - corrective.peak));
}

}  // namespace sinew
