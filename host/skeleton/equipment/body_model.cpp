#include "skeleton/equipment/body_model.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/separation/limb_field.hpp"

namespace sinew {
namespace {

float least_clearance(std::span<const Rod> rods, Vec3 point) {
    float least = Box::far;
    for (const Rod& rod : rods) least = std::min(least, clearance(rod, point));
    return least;
}

bool has_air_between(const Rod& rod, const Volume& volume, Vec3 point) {
    const Vec3 inward = normalized(nearest_on_segment(point, rod.head, rod.tail) - point);
    const float gap = clearance(rod, point);
    for (float along = volume.grid.spacing; along < gap; along += volume.grid.spacing) {
        if (volume.voxel_holding(point + inward * along) == no_voxel) return true;
    }
    return false;
}

}  // namespace

float clearance(const Rod& rod, Vec3 point) {
    const float share = segment_parameter(point, rod.head, rod.tail);
    return distance(point, lerp(rod.head, rod.tail, share)) - rod.head_radius -
           (rod.tail_radius - rod.head_radius) * share;
}

RodSet::RodSet(std::span<const Rod> rods) : rods_(rods), blocks_((rods.size() + lanes - 1) / lanes) {
    for (std::size_t index = 0; index < rods.size(); ++index) {
        const Rod& rod = rods[index];
        Block& block = blocks_[index / lanes];
        const std::size_t k = index % lanes;
        const Vec3 run = rod.tail - rod.head;
        std::tie(block.x[k], block.y[k], block.z[k]) = std::tuple(rod.head.x, rod.head.y, rod.head.z);
        std::tie(block.run_x[k], block.run_y[k], block.run_z[k]) = std::tuple(run.x, run.y, run.z);
        block.per_run[k] = squared_length(run) > 1e-12F ? 1 / squared_length(run) : 0;
        block.radius[k] = rod.head_radius;
        block.taper[k] = rod.tail_radius - rod.head_radius;
    }
}

RodFit RodSet::fit(const Volume& volume, Vec3 point, Vec3 normal) const {
    // Misfits. A trunk is half again as wide as it is deep, so its flanks have `own`. Twice as far out is `alien`.
    constexpr float own = 1.25F, alien = 2;
    RodFit fit;
    const Rod* best = nullptr;
    float least = alien;
    for (std::size_t first = 0; first < rods_.size(); first += lanes) {
        const Block& block = blocks_[first / lanes];
        std::array<float, lanes> gaps{};
        // `clearance`, with no branch and no division, so that it is vectorised.
        for (std::size_t k = 0; k < lanes; ++k) {
            const Vec3 offset = point - Vec3{block.x[k], block.y[k], block.z[k]};
            const Vec3 run{block.run_x[k], block.run_y[k], block.run_z[k]};
            const float along = dot(offset, run) * block.per_run[k],
                        share = (std::abs(along) - std::abs(along - 1) + 1) / 2;
            gaps[k] = length(offset - run * share) - block.radius[k] - block.taper[k] * share;
        }
        for (std::size_t k = 0; k < std::min(lanes, rods_.size() - first); ++k) {
            const Rod& rod = rods_[first + k];
            if (gaps[k] < fit.clearance) fit = {1, gaps[k], rod.joint};
            if (gaps[k] > 2 * (least - 1) * std::max(rod.head_radius, rod.tail_radius)) continue;
            if (const float here = misfit(rod, point, normal); here < least) {
                least = here;
                best = &rod;
            }
        }
    }
    if (best != nullptr && !has_air_between(*best, volume, point))
        fit.foreign = std::max(2 * (least - own) / (alien - own) - 1, -1.0F);
    return fit;
}

float ArmModel::hand_clearance(Vec3 point) const {
    return std::min(clearance(palm, point), least_clearance(fingers, point));
}

float ArmModel::arm_clearance(Vec3 point) const {
    return std::min(hand_clearance(point), clearance(forearm, point));
}

float ArmModel::rest_clearance(Vec3 point) const {
    return least_clearance(rest, point);
}

std::optional<ArmModel> arm_model(const Skeleton& skeleton, const LimbLines& lines, const Volume& volume, int side) {
    // A hand's length, in forearms. One that is fitted longer has run on into what it holds.
    constexpr float shortest_hand = 0.45F, longest_hand = 1.25F;
    constexpr float palm_radius = 0.3F, finger_radius = 0.12F;  // In hand lengths.
    const int hand = find_joint(skeleton, BodyPart::hand, side);
    const auto forearm = std::ranges::find(lines.rods, find_joint(skeleton, BodyPart::forearm, side), &Rod::joint);
    if (hand < 0 || forearm == lines.rods.end() || !skeleton.joints[hand].deforms) return {};
    const Vec3 wrist = skeleton.joints[hand].position;
    const float forearm_length = distance(forearm->head, wrist);
    if (!(forearm_length > 1.3F * forearm->tail_radius)) return {};

    ArmModel arm{.side = side, .forearm = *forearm};
    const std::vector<bool> on_hand = joints_below(skeleton, hand), on_arm = joints_below(skeleton, forearm->joint);
    for (const Rod& rod : lines.rods) {
        if (!on_arm[rod.joint]) arm.rest.push_back(rod);
    }
    Vec3 along = normalized(bone_end(skeleton, hand) - wrist);
    if (along == Vec3{}) along = normalized(wrist - forearm->head);
    float reach = distance(wrist, bone_end(skeleton, hand));
    for (int joint = hand; joint < std::ssize(on_hand); ++joint) {
        const Vec3 end = bone_end(skeleton, joint);
        if (!on_hand[joint] || !role_of(skeleton.joints[joint]).is_finger()) continue;
        reach = std::max(reach, distance(wrist, end));
        if (distance(wrist, end) < longest_hand * forearm_length)
            arm.fingers.push_back({.joint = joint, .head = skeleton.joints[joint].position, .tail = end});
    }
    arm.hand_length = std::clamp(reach, shortest_hand * forearm_length, longest_hand * forearm_length);
    arm.grip = wrist + along * (arm.hand_length / 2);
    const float radius = std::max(palm_radius * arm.hand_length, 1.2F * volume.depth_at(arm.grip));
    arm.palm = {hand, forearm->limb, wrist, wrist + along * (0.75F * arm.hand_length), radius, radius};
    arm.hand_length = std::max(arm.hand_length, 2 * radius);
    for (Rod& finger : arm.fingers) finger.head_radius = finger.tail_radius = finger_radius * arm.hand_length;
    return arm;
}

bool stands_upright(const Skeleton& skeleton) {
    constexpr float least_cosine = 0.6F;  // A hunched figure has more, and a beast on all fours about 0.
    const int hips = find_joint(skeleton, BodyPart::hips);
    Vec3 rise, legs;
    for (const int side : {left_side, right_side}) {
        const int shoulder = find_joint(skeleton, BodyPart::upper_arm, side);
        const int foot = find_joint(skeleton, BodyPart::foot, side);
        if (hips < 0 || find_joint(skeleton, BodyPart::paw, side) >= 0) return false;
        const Vec3 middle = skeleton.joints[hips].position;
        if (shoulder >= 0) rise += skeleton.joints[shoulder].position - middle;
        if (foot >= 0) legs += middle - skeleton.joints[foot].position;
    }
    return dot(normalized(rise), normalized(legs)) > least_cosine;
}

}  // namespace sinew
