// Poses that a user states by angles and targets.
#pragma once

#include "animation/ik/ik_limbs.hpp"

namespace sinew::animation {

struct PoseKey {
    float time = 0;                            ///< Seconds.
    Vec3 translation;                          ///< Of the whole body.
    std::vector<Vec3> angles;                  ///< For each joint, as `rotation_from_angles` takes them.
    std::vector<std::optional<IkGoal>> goals;  ///< For each of `ik_limbs`.
};

/// What the keys, whose times rise, state at any time. Between a key that has a goal and one that has none, the limb
/// blends from IK to FK.
PoseKey key_at(std::span<const PoseKey> keys, float time);

/// The angles first, and then each goal.
Pose solve_key(const Rig& rig, std::span<const IkLimb> limbs, const PoseKey& key, bool within_limits);

}  // namespace sinew::animation
