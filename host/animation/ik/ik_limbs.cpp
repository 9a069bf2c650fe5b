#include "animation/ik/ik_limbs.hpp"

#include <algorithm>
#include <cmath>

#include "core/smoothstep.hpp"
#include "rig/role.hpp"

namespace sinew::animation {
namespace {

void add_two_bones(const Rig& rig, const std::string& name, int upper, int lower, int end, std::vector<IkLimb>& limbs) {
    if (upper < 0 || lower < 0 || !rig.carries(upper, lower)) return;
    if (end >= 0 && !rig.carries(lower, end)) end = -1;
    const Effector effector = end < 0 ? Effector{lower, rig.axes[lower].end} : Effector{end, rig.position(end)};
    limbs.push_back({name, Solver::two_bones, {upper, lower}, effector, end});
}

}  // namespace

std::vector<IkLimb> ik_limbs(const Rig& rig) {
    std::vector<IkLimb> limbs;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        if (role.number == 0 || role.is_finger() || role.is(BodyPart::spine, BodyPart::feather)) continue;
        auto limb = std::ranges::find(limbs, role.chain().text(), &IkLimb::name);
        if (limb == limbs.end()) limb = limbs.insert(limb, {.name = role.chain().text()});
        if (!limb->joints.empty() && !rig.carries(limb->joints.back(), joint)) continue;
        limb->joints.push_back(joint);
        limb->effector = {joint, rig.axes[joint].end};
    }
    for (const int side : {left_side, right_side}) {
        const auto find = [&](BodyPart part) { return rig.find(part, side); };
        const std::string suffix = side == left_side ? "_l" : "_r";
        add_two_bones(rig, "arm" + suffix, find(BodyPart::upper_arm), find(BodyPart::forearm), find(BodyPart::hand),
                      limbs);
        add_two_bones(rig, "leg" + suffix, find(BodyPart::thigh), find(BodyPart::shin), find(BodyPart::foot), limbs);
    }
    if (const int head = rig.find(BodyPart::head); head >= 0) {
        float reach = 0;
        for (const JointAxes& axes : rig.axes) reach = std::max(reach, distance(axes.end, rig.position(head)));
        const Vec3 ahead = rig.position(head) + rig.forward * (0.5F * reach);
        const auto neck = std::ranges::find(limbs, "neck", &IkLimb::name);
        limbs.insert(neck == limbs.end() ? limbs.begin() : neck + 1, {"head", Solver::look, {head}, {head, ahead}});
    }
    return limbs;
}

Vec3 rest_pole(const Rig& rig, const IkLimb& limb) {
    const int upper = limb.joints.front(), lower = limb.joints.back();
    const Vec3 hip = rig.position(upper), end = limb.effector.point, knee = rig.position(lower);
    const float out = distance(hip, knee) + distance(knee, end);
    return nearest_on_segment(knee, hip, end) + knee_direction(rig, upper, lower, end) * out;
}

void solve_limb(const Rig& rig, Pose& pose, const IkLimb& limb, const IkGoal& goal, bool within_limits) {
    const Pose before = pose;
    std::vector<int> rotated = limb.joints;
    if (limb.solver == Solver::chain) {
        reach_with_chain(rig, pose, rotated, limb.effector, goal.target, within_limits);
    } else if (limb.solver == Solver::look) {
        // A neck that is still at rest helps.
        std::vector<int> neck = rig.chain(BodyPart::neck);
        std::erase_if(neck, [&](int joint) { return angle_of(pose.rotations[joint]) > 1e-4F; });
        rotated.insert(rotated.begin(), neck.begin(), neck.end());
        look_at(rig, pose, rotated, goal.target, within_limits);
    } else {
        // The solver keeps the knee within its own limits, and a hip or a shoulder must be free to follow.
        reach_with_two_bones(rig, pose, rotated.front(), rotated.back(), limb.effector, goal.target, goal.pole);
        if (limb.held >= 0 && (limb.name.starts_with("leg") || rig.plan == Plan::quadruped)) {
            set_world_rotation(rig, pose, limb.held, before.rotations[limb.held]);
            if (within_limits) pose.rotations[limb.held] = clamped_rotation(rig, limb.held, pose.rotations[limb.held]);
            rotated.push_back(limb.held);
        }
    }
    blend_joints(pose, before, rotated, goal.blend);
}

PoseKey key_at(std::span<const PoseKey> keys, float time) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &PoseKey::time);
    if (next == keys.begin()) return keys.front();
    if (next == keys.end()) return keys.back();
    PoseKey key = *(next - 1);
    const float fraction = smoothstep(time, key.time, next->time);
    key.time = time;
    key.translation = lerp(key.translation, next->translation, fraction);
    for (std::size_t k = 0; k < key.angles.size(); ++k) key.angles[k] = lerp(key.angles[k], next->angles[k], fraction);
    for (std::size_t k = 0; k < key.goals.size(); ++k) {
        const std::optional<IkGoal> first = key.goals[k], second = next->goals[k];
        if (!first && !second) continue;
        const IkGoal from = first ? *first : IkGoal{second->target, second->pole, 0};
        const IkGoal to = second ? *second : IkGoal{first->target, first->pole, 0};
        key.goals[k] = {lerp(from.target, to.target, fraction), from.pole ? from.pole : to.pole,
                        std::lerp(from.blend, to.blend, fraction)};
        if (from.pole && to.pole) key.goals[k]->pole = lerp(*from.pole, *to.pole, fraction);
    }
    return key;
}

Pose solve_key(const Rig& rig, std::span<const IkLimb> limbs, const PoseKey& key, bool within_limits) {
    Pose pose = rest_pose(rig);
    pose.translation = key.translation;
    for (const int joint : rig.order) {
        if (key.angles[joint] == Vec3{}) continue;
        const Quat rotation = rotation_from_angles(rig, joint, key.angles[joint]);
        pose.rotations[joint] = within_limits ? clamped_rotation(rig, joint, rotation) : rotation;
    }
    for (std::size_t k = 0; k < limbs.size(); ++k) {
        if (key.goals[k]) solve_limb(rig, pose, limbs[k], *key.goals[k], within_limits);
    }
    return pose;
}

}  // namespace sinew::animation
