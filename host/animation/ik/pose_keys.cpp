#include "animation/ik/pose_keys.hpp"

#include <algorithm>
#include <cmath>

#include "core/smoothstep.hpp"

namespace sinew::animation {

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
