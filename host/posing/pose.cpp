#include "pose.hpp"

#include <algorithm>
#include <cmath>

#include "rotation.hpp"

namespace sinew {
namespace {

Quat turn_of(const Affine& motion) {
    const Vec3 x = normalized(motion.x), z = normalized(cross(x, motion.y));
    return length(z) > 0 ? rotation_to_axes(x, cross(z, x), z) : Quat{};
}

}  // namespace

Pose rest_pose(const Puppet& puppet) {
    return {std::vector<Quat>(puppet.size()), {}};
}

std::vector<Affine> joint_motions(const Puppet& puppet, const Pose& pose) {
    std::vector<Quat> turns = pose.turns;
    for (const Drive& drive : puppet.drives) {
        const int parent = puppet.levers[drive.joint].carrier, next = puppet.levers[parent].next;
        turns[drive.joint] = driven_turn(puppet, drive, pose.turns[parent], next < 0 ? Quat{} : pose.turns[next]);
    }
    std::vector<Affine> motions(puppet.size());
    for (const int joint : puppet.order) {
        const int carrier = puppet.levers[joint].carrier;
        const Affine above = carrier < 0 ? Affine{.origin = pose.shift} : motions[carrier];
        const Quat turn = turns[joint];
        // A joint that does not turn gets its carrier's very numbers, so that skin on both is seen to be rigid.
        const bool still = turn.x == 0 && turn.y == 0 && turn.z == 0;
        const Vec3 pivot = puppet.position(joint);
        motions[joint] = still ? above : above * placement(turn, pivot - rotate(turn, pivot));
    }
    return motions;
}

Pose pose_from_motions(const Puppet& puppet, std::span<const Affine> motions) {
    Pose pose = rest_pose(puppet);
    for (const int joint : puppet.order) {
        const int carrier = puppet.levers[joint].carrier;
        pose.turns[joint] = (carrier < 0 ? Quat{} : inverse(turn_of(motions[carrier]))) * turn_of(motions[joint]);
    }
    const int root = puppet.order.front();
    pose.shift = map_point(motions[root], puppet.position(root)) - puppet.position(root);
    return pose;
}

Quat world_turn(const Puppet& puppet, const Pose& pose, int joint) {
    Quat turn;
    for (; joint >= 0; joint = puppet.levers[joint].carrier) turn = pose.turns[joint] * turn;
    return turn;
}

void aim_bone(const Puppet& puppet, Pose& pose, int joint, Vec3 direction) {
    const Vec3 wanted = rotate(inverse(world_turn(puppet, pose, puppet.levers[joint].carrier)), direction);
    Quat& turn = pose.turns[joint];
    turn = rotation_between(rotate(turn, puppet.levers[joint].along), normalized(wanted)) * turn;
}

float rest_bend(const Puppet& puppet, int joint) {
    const Lever& lever = puppet.levers[joint];
    if (lever.carrier < 0) return 0;
    const Vec3 above = puppet.position(joint) - puppet.position(lever.carrier);
    return std::atan2(dot(cross(above, lever.along), lever.hinge), dot(above, lever.along));
}

SwingTwist swing_and_twist(Quat turn, Vec3 along) {
    const float sign = turn.w < 0 ? -1 : 1;
    const float twist = 2 * std::atan2(sign * dot({turn.x, turn.y, turn.z}, along), sign * turn.w);
    const Quat swing = turn * rotation_about(along, -twist);
    const Vec3 axis = Vec3{swing.x, swing.y, swing.z} * (swing.w < 0 ? -1.0F : 1.0F);
    return {normalized(axis) * (2 * std::atan2(length(axis), std::abs(swing.w))), twist};
}

Quat driven_turn(const Puppet& puppet, const Drive& drive, Quat parent_turn, Quat next_turn) {
    const Vec3 along = puppet.levers[puppet.levers[drive.joint].carrier].along;
    const SwingTwist own = swing_and_twist(parent_turn, along);
    const float twist = drive.twist * own.twist + drive.next_twist * swing_and_twist(next_turn, along).twist;
    if (drive.swing == 1 || length(own.swing) == 0) return rotation_about(along, twist - own.twist);
    const Quat swing = rotation_about(normalized(own.swing), drive.swing * length(own.swing));
    return inverse(parent_turn) * swing * rotation_about(along, twist);
}

float corrective_weight(const Puppet& puppet, const Corrective& corrective, Quat turn) {
    const Vec3 axis = rotate(puppet.skeleton.joints[corrective.joint].orientation, corrective.axis);
    const float degrees = dot(swing_and_twist(turn, puppet.levers[corrective.joint].along).swing, axis) / radians(1);
    if (degrees <= corrective.from) return 0;
    if (degrees < corrective.peak) return (degrees - corrective.from) / (corrective.peak - corrective.from);
    if (corrective.to <= corrective.peak) return 1;
    return std::max(0.0F, (corrective.to - degrees) / (corrective.to - corrective.peak));
}

}  // namespace sinew
