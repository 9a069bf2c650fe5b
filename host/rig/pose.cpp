#include "rig/pose.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

Quat rotation_of(const Affine& motion) {
    const Vec3 x = normalized(motion.x), z = normalized(cross(x, motion.y));
    return length(z) > 0 ? rotation_to_axes(x, cross(z, x), z) : Quat{};
}

}  // namespace

Pose rest_pose(const Rig& rig) {
    return {std::vector<Quat>(rig.size()), {}};
}

std::vector<Affine> skinning_matrices_of(const Rig& rig, const Pose& pose) {
    std::vector<Quat> rotations = pose.rotations;
    for (const Drive& drive : rig.drives) {
        const int parent = rig.axes[drive.joint].carrier, next = rig.axes[parent].next;
        rotations[drive.joint] =
            driven_rotation(rig, drive, pose.rotations[parent], next < 0 ? Quat{} : pose.rotations[next]);
    }
    std::vector<Affine> matrices(rig.size());
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        const Affine above = carrier < 0 ? Affine{.origin = pose.translation} : matrices[carrier];
        const Quat rotation = rotations[joint];
        // A joint that does not turn gets its carrier's very numbers, so that skin on both is seen to be rigid.
        const bool still = rotation.x == 0 && rotation.y == 0 && rotation.z == 0;
        const Vec3 pivot = rig.position(joint);
        matrices[joint] = still ? above : above * rotation_about_point(rotation, pivot);
    }
    return matrices;
}

Pose pose_from_matrices(const Rig& rig, std::span<const Affine> matrices) {
    Pose pose = rest_pose(rig);
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        pose.rotations[joint] =
            (carrier < 0 ? Quat{} : inverse(rotation_of(matrices[carrier]))) * rotation_of(matrices[joint]);
    }
    const int root = rig.order.front();
    pose.translation = map_point(matrices[root], rig.position(root)) - rig.position(root);
    return pose;
}

Quat world_rotation(const Rig& rig, const Pose& pose, int joint) {
    Quat rotation;
    for (; joint >= 0; joint = rig.axes[joint].carrier) rotation = pose.rotations[joint] * rotation;
    return rotation;
}

void aim_bone(const Rig& rig, Pose& pose, int joint, Vec3 direction) {
    const Vec3 wanted = rotate(inverse(world_rotation(rig, pose, rig.axes[joint].carrier)), direction);
    Quat& rotation = pose.rotations[joint];
    rotation = rotation_between(rotate(rotation, rig.axes[joint].along), normalized(wanted)) * rotation;
}

float rest_bend(const Rig& rig, int joint) {
    const JointAxes& axes = rig.axes[joint];
    if (axes.carrier < 0) return 0;
    const Vec3 above = rig.position(joint) - rig.position(axes.carrier);
    return std::atan2(dot(cross(above, axes.along), axes.hinge), dot(above, axes.along));
}

SwingTwist swing_and_twist(Quat rotation, Vec3 along) {
    const float sign = rotation.w < 0 ? -1 : 1;
    const float twist = 2 * std::atan2(sign * dot({rotation.x, rotation.y, rotation.z}, along), sign * rotation.w);
    const Quat swing = rotation * rotation_about(along, -twist);
    const Vec3 axis = Vec3{swing.x, swing.y, swing.z} * (swing.w < 0 ? -1.0F : 1.0F);
    return {normalized(axis) * (2 * std::atan2(length(axis), std::abs(swing.w))), twist};
}

Quat driven_rotation(const Rig& rig, const Drive& drive, Quat parent_rotation, Quat next_rotation) {
    const Vec3 along = rig.axes[rig.axes[drive.joint].carrier].along;
    const SwingTwist own = swing_and_twist(parent_rotation, along);
    const float twist = drive.twist * own.twist + drive.next_twist * swing_and_twist(next_rotation, along).twist;
    if (drive.swing == 1 || length(own.swing) == 0) return rotation_about(along, twist - own.twist);
    const Quat swing = rotation_about(normalized(own.swing), drive.swing * length(own.swing));
    return inverse(parent_rotation) * swing * rotation_about(along, twist);
}

float corrective_weight(const Rig& rig, const Corrective& corrective, Quat rotation) {
    const Vec3 axis = rotate(rig.skeleton.joints[corrective.joint].orientation, corrective.axis);
    const float degrees = dot(swing_and_twist(rotation, rig.axes[corrective.joint].along).swing, axis) / radians(1);
    if (degrees <= corrective.from) return 0;
    if (degrees < corrective.peak) return (degrees - corrective.from) / (corrective.peak - corrective.from);
    if (corrective.to <= corrective.peak) return 1;
    return std::max(0.0F, (corrective.to - degrees) / (corrective.to - corrective.peak));
}

}  // namespace sinew
