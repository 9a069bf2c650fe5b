#include "skinning/repair/joint_shifts.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/mirror_twin.hpp"

namespace sinew {
namespace {

/// A joint moves by at most this many body lengths, which is about how far artists differ, and this share of the
/// shorter of its two bones.
constexpr float most_shift = 0.04F, most_bone_share = 0.4F;

Vec3 allowed_shift(const Skeleton& skeleton, int joint, Vec3 shift, const Volume& volume) {
    const Joint& own = skeleton.joints[joint];
    if (shift == Vec3{} || own.parent < 0) return {};
    const float bone = std::min(distance(own.position, bone_end(skeleton, joint)),
                                distance(own.position, skeleton.joints[own.parent].position));
    shift = shift * std::min(1.0F, std::min(most_shift, most_bone_share * bone) / length(shift));
    if (volume.voxel_holding(own.position) == no_voxel) return shift;
    for (const float share : {1.0F, 0.7F, 0.4F}) {
        if (volume.voxel_holding(own.position + shift * share) != no_voxel) return shift * share;
    }
    return {};
}

/// An IK solver bends an elbow or a knee the way that it is bent at rest.
void keep_bend(const Skeleton& skeleton, int joint, std::span<Vec3> shifts) {
    constexpr float clear_bend = 0.02F;  // From the line between the limb's ends, over that line's length.
    const Joint& own = skeleton.joints[joint];
    const int next = next_in_line(skeleton, joint);
    if (!role_of(own).is(BodyPart::forearm, BodyPart::shin) || own.parent < 0 || next < 0) return;
    const Vec3 root = skeleton.joints[own.parent].position, end = skeleton.joints[next].position;
    const Vec3 bend = own.position - nearest_on_segment(own.position, root, end);
    if (length(bend) < position_rounding) return;
    const Vec3 way = normalized(bend), moved = own.position + shifts[joint];
    const float left = dot(moved - nearest_on_segment(moved, root + shifts[own.parent], end + shifts[next]), way);
    const float lacking = std::min(length(bend), clear_bend * distance(root, end)) - left;
    if (lacking > position_rounding) shifts[joint] += way * lacking;
}

/// The joint with a role on whose bone this one lies, and how far along; or -1.
std::pair<int, float> bone_under(const Skeleton& skeleton, Vec3 point) {
    std::pair<int, float> found{-1, 2.0F};
    for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
        if (skeleton.joints[joint].role.empty()) continue;
        const Vec3 head = skeleton.joints[joint].position, end = bone_end(skeleton, joint);
        const float along = segment_parameter(point, head, end);
        if (distance(point, lerp(head, end, along)) < position_rounding && along < found.second) found = {joint, along};
    }
    return found;
}

}  // namespace

Skeleton with_shifted_joints(const Skeleton& skeleton, std::vector<Vec3> shifts, const std::vector<bool>& movable,
                             const Volume& volume) {
    const int count = static_cast<int>(skeleton.joints.size());
    for (int joint = 0; joint < count; ++joint) {
        const int twin = mirror_twin(skeleton, joint);
        if (twin >= 0 && twin < joint) {
            shifts[joint] = mirrored(shifts[twin]);
            continue;
        }
        const Vec3 wanted = twin < 0 ? shifts[joint] : lerp(shifts[joint], mirrored(shifts[twin]), 0.5F);
        shifts[joint] = movable[joint] ? allowed_shift(skeleton, joint, wanted, volume) : Vec3{};
    }
    for (int joint = 0; joint < count; ++joint) {
        if (movable[joint]) keep_bend(skeleton, joint, shifts);
    }

    Skeleton moved = skeleton;
    for (int joint = 0; joint < count; ++joint) moved.joints[joint].position += shifts[joint];
    for (int joint = 0; joint < count; ++joint) {
        Joint& own = moved.joints[joint];
        const auto [bone, along] = own.role.empty() ? bone_under(skeleton, own.position) : std::pair(joint, 0.0F);
        if (bone < 0) continue;
        const Vec3 before = bone_end(skeleton, bone) - skeleton.joints[bone].position;
        const Vec3 after = bone_end(moved, bone) - moved.joints[bone].position;
        if (bone != joint && movable[joint]) own.position = moved.joints[bone].position + after * along;
        if (before != after && before != Vec3{} && after != Vec3{})
            own.orientation = rotation_between(before, after) * own.orientation;
    }
    return moved;
}

}  // namespace sinew
