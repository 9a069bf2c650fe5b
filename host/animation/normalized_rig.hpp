// A rig in body space: left is +X, up +Y and forward +Z, the floor is y = 0, and the longest side is 1.
// The floor of a body with legs is at its feet, even if a tail, a wing or a sword hangs lower.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "animation/ik/ik.hpp"

namespace sinew::animation {

struct SkinPoint {
    Vec3 at;
    std::array<int, 4> joints{};  ///< Strongest first.
    std::array<float, 4> weights{1, 0, 0, 0};
};

/// A limb that the body stands on. Any joint but `upper` may be missing.
struct Leg {
    int scapula = -1, upper = -1, lower = -1, foot = -1, toe = -1;
    int side = 1;                 ///< 1 on the left and -1 on the right.
    int pair = 0;                 ///< From 0, at the front.
    Effector ankle;               ///< With no foot, the leg's tip.
    float reach = 0;              ///< From `upper` to the ankle, when straight.
    std::vector<SkinPoint> skin;  ///< From the knee down.
    Vec3 heel, tip;               ///< The ends of the sole, both as low as its lowest point.
    bool on_toes = false;         ///< The foot bone stands steeply, and swings as a third bone of the leg.
    Vec3 stance_offset;           ///< The move along the floor that brings the foot to a neutral stance.
};

struct NormalizedRig {
    Rig rig;
    Affine to_world;  ///< From body space.
    int hips = 0;
    int root = 0;  ///< The nearest joint that carries the hips, the head and the legs. Usually the hips.
    /// Enough points to know where the skin is. A skeleton with no mesh gets some at its joints and under its feet.
    std::vector<SkinPoint> skin;
    std::vector<SkinPoint> trunk_skin;  ///< Those that are in no leg's `skin`.
    std::vector<SkinPoint> loose_skin;  ///< That of hair and cloth, which gives way. None of it is in `skin`.
    /// How far below its feet the world's floor is. Clips bring the body down by this much.
    float floor_gap = 0;
    std::vector<Leg> legs;
    float leg_length = 0;  ///< The mean, from hip to sole. With no legs, a length that stands in for it.
};

/// `rig` is in world space and has at least one joint.
NormalizedRig normalize_rig(Rig rig, const SkinView& skin);

/// The points that `joint` carries.
std::vector<SkinPoint> skin_below(const NormalizedRig& body, int joint);

/// Where the point goes, given `skinning_matrices_of`.
Vec3 skinned_point(const SkinPoint& point, std::span<const Affine> matrices);

/// The height of the lowest of these points, given `skinning_matrices_of`.
float lowest_height(std::span<const SkinPoint> skin, std::span<const Affine> matrices);

/// A clip in body space.
struct PoseSequence {
    std::vector<float> times;  ///< Seconds.
    std::vector<Pose> poses;
    std::vector<Vec3> path;  ///< For each pose, how far the whole body has travelled besides. Empty if it stays.
    bool loops = false;      ///< It is meant to repeat.
};

/// As `clip_from_poses` takes them. A root above the hips stays on the floor, and takes only the path. A marker
/// that hangs on it follows the hand or foot where it stands.
std::vector<Affine> world_skinning_matrices(const NormalizedRig& body, const PoseSequence& sequence);

}  // namespace sinew::animation
