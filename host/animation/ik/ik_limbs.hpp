// The parts of a rig that can be posed by a target, and poses that a user states by angles and targets.
#pragma once

#include <string>
#include <vector>

#include "animation/ik/ik.hpp"

namespace sinew::animation {

enum class Solver { two_bones, chain, look };

struct IkLimb {
    std::string name;  ///< Such as "arm_l", "leg_2_r", "tail" or "head".
    Solver solver = Solver::chain;
    std::vector<int> joints;  ///< Those that rotate, outward.
    Effector effector;        ///< For `look`, a point straight ahead.
    int held = -1;            ///< The hand or foot that begins at the effector, if there is one.
};

/// Each comes after any that carries it.
std::vector<IkLimb> ik_limbs(const Rig& rig);

/// A pole that leaves a limb of two bones as it rests.
Vec3 rest_pole(const Rig& rig, const IkLimb& limb);

struct IkGoal {
    Vec3 target;
    std::optional<Vec3> pole;
    float blend = 1;  ///< From 0, which keeps the limb's FK pose, to 1.
};

/// A foot's own rotation then counts from the world and not from its shin, so that it stays flat. A hand follows its
/// forearm.
void solve_limb(const Rig& rig, Pose& pose, const IkLimb& limb, const IkGoal& goal, bool within_limits);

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
