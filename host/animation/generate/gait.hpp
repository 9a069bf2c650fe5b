// Clips that run on legs: the trunk is posed freely, and IK puts each foot where it belongs.
#pragma once

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

/// Where one foot is.
struct Step {
    Vec3 offset;      ///< Its move along the floor from rest, but `y` is the height of its sole.
    float pitch = 0;  ///< Degrees. Above 0 it rolls onto its toes, and below 0 onto its heel.
    float yaw = 0;    ///< Degrees, about the ankle.
    float air = 0;    ///< 0 while it is planted, and 1 in the middle of a swing.
};

/// `scale` is 1, or less for a body that cannot make full strides.
using StepAtPhase = std::function<Step(const Leg&, float phase, float scale)>;

struct LegMotion {
    float seconds = 1;
    PoseAtPhase trunk;  ///< Poses all but the legs, starting from `standing_pose`.
    StepAtPhase step;
    float travel = 0;          ///< In one loop, at full scale.
    float crouch = 0.01F;      ///< The least that the hips sink, in leg lengths.
    float most_crouch = 0.1F;  ///< Strides are shortened rather than sink them further.
    bool grounded = true;      ///< Some foot is always on the floor.
    /// The hips keep one height, or one smooth wave. Otherwise they sink only in the frames that need it.
    bool steady = true;
};

PoseSequence animate_legs(const NormalizedRig& body, const Timing& timing, const LegMotion& leg_motion);

/// A way of stepping. Lengths are in leg lengths, and angles in degrees.
struct Gait {
    float duty = 0.6F;    ///< The fraction of the cycle that a foot is planted.
    float stride = 0.7F;  ///< How far the body goes in that time.
    float lift = 0.1F;
    float trail = 0;  ///< How far behind its neutral position a foot works.
    float heel_strike = 0, toe_off = 20;
    std::function<float(const Leg&)> lands;  ///< The phase at which each foot comes down.
};

/// Sets `step` and `travel`.
void set_gait(const NormalizedRig& body, const Gait& gait, LegMotion& leg_motion);

/// The phase at which a foot lands if neighbours, along the body and across it, step alternately. Six legs make two
/// tripods.
float alternating(const Leg& leg);

/// Feet that stand still: an upright body's under its hips, and any other's where they were modelled.
StepAtPhase standing_steps(const NormalizedRig& body);

/// How far the body can sink on bent legs, with its belly clear of the floor.
float squat_depth(const NormalizedRig& body);

/// A gesture that begins and ends standing, with the feet planted.
PoseSequence animate_gesture(const NormalizedRig& body, const Timing& timing, float seconds, const PoseAtPhase& trunk);

/// The pose with which such a gesture begins.
Pose planted_pose(const NormalizedRig& body);

}  // namespace sinew::animation
