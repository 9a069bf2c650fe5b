#include "animation/generate/floor_contact.hpp"

#include <algorithm>
#include <cmath>

#include "core/box.hpp"

namespace sinew::animation {

void keep_to_floor(const NormalizedRig& body, PoseSequence& sequence, bool grounded) {
    for (Pose& pose : sequence.poses) {
        const float height = lowest_height(body.skin, skinning_matrices_of(body.rig, pose));
        if (grounded || height < 0) pose.translation.y -= height;
    }
}

void hover_above_floor(const NormalizedRig& body, PoseSequence& sequence, float clearance) {
    float lift = 0;
    for (const Pose& pose : sequence.poses) {
        lift = std::max(lift, clearance - lowest_height(body.skin, skinning_matrices_of(body.rig, pose)));
    }
    for (Pose& pose : sequence.poses) pose.translation.y += lift;
}

void lift_trapped_cloth(const NormalizedRig& body, PoseSequence& sequence) {
    constexpr float deepest = 0.012F;  // Body lengths.
    if (body.loose_skin.empty()) return;
    for (Pose& pose : sequence.poses) {
        pose.translation.y -=
            std::min(0.0F, deepest + lowest_height(body.loose_skin, skinning_matrices_of(body.rig, pose)));
    }
}

std::vector<Appendage> appendages_of(const NormalizedRig& body, BodyParts parts) {
    std::vector<Appendage> appendages;
    for (const int joint : body.rig.order) {
        const Role role = body.rig.role(joint);
        const auto on_it = [&](const Leg& leg) { return leg.upper != joint && body.rig.carries(joint, leg.upper); };
        if (role.number > 1 || !parts.contains(role.part) || body.rig.carries(joint, body.hips)) continue;
        if (std::ranges::none_of(body.legs, on_it)) appendages.push_back({joint, skin_below(body, joint)});
    }
    return appendages;
}

void lay_on_floor(const NormalizedRig& body, Pose& pose, const Appendage& appendage, float most_droop,
                  float clearance) {
    constexpr float step = 3, most_lift = 81;  // Degrees.
    constexpr float least_offset = 0.3F;       // Of the longest. Skin that is nearer to the joint cannot be lifted.
    const Rig& rig = body.rig;
    const std::vector<Affine> matrices = skinning_matrices_of(rig, pose);
    if (most_droop == 0 && lowest_height(appendage.skin, matrices) >= clearance) return;
    const Vec3 pivot = posed_joint(rig, pose, appendage.joint);
    std::vector<Vec3> offsets;
    Vec3 sum;
    float longest = 0;
    for (const SkinPoint& point : appendage.skin) {
        sum += offsets.emplace_back(skinned_point(point, matrices) - pivot);
        longest = std::max(longest, length(offsets.back()));
    }
    // One that hangs straight down swings away from the body, and a tail always backward.
    const Vec3 away = rig.role(appendage.joint).is(BodyPart::tail)
                          ? map_vector(matrices[body.hips], rig.forward) * -0.8F
                          : normalized(pivot - posed_joint(rig, pose, body.hips)) * 0.15F;
    const Vec3 direction = normalized(sum) + away;
    const Vec3 out = normalized({direction.x, 0, direction.z});
    std::erase_if(offsets, [&](Vec3 offset) { return length(offset) < least_offset * longest; });
    if (offsets.empty() || out == Vec3{}) return;

    const auto gap_at = [&](float degrees) {
        const Vec3 upward = out * std::sin(radians(degrees)) + rig.up * std::cos(radians(degrees));
        float least = Box::far;
        for (const Vec3 offset : offsets) least = std::min(least, dot(offset, upward));
        return pivot.y + least - clearance;
    };
    float angle = 0, gap = gap_at(0), best = 0, best_gap = gap;
    const float stride = gap < 0 ? step : -step;
    for (; angle + stride <= most_lift && angle + stride >= -most_droop; angle += stride) {
        const float next = gap_at(angle + stride);
        if ((next < 0) != (gap < 0)) {
            best = angle + stride * gap / (gap - next);
            break;
        }
        gap = next;
        if (std::abs(gap) < std::abs(best_gap)) std::tie(best, best_gap) = std::pair(angle + stride, gap);
    }
    add_world_rotation(rig, pose, appendage.joint, rotation_about(cross(out, rig.up), radians(best)));
}

}  // namespace sinew::animation
