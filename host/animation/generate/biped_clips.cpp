// Angles and timings follow the usual figures for human gait (Winter, Biomechanics and Motor Control of Human
// Movement).
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/gait.hpp"
#include "animation/generate/upper_body.hpp"

namespace sinew::animation {

PoseSequence biped_idle(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    const auto trunk = [&](Pose& pose, float t) {
        const float sway = sin_cycle(t), breath = sin_cycle(2 * t);
        pose.translation.x = 0.02F * body.leg_length * sway;
        upper_body.trunk(pose, {0, 1.5F * cos_cycle(t), 1.2F * sway}, {-1.5F * breath, 0, -2 * sway},
                         {sin_cycle(2 * t - 0.15F), 7 * sin_cycle(t - 0.1F), 0}, t);
        upper_body.arms(pose, [&](float side) {
            return ArmPose{.forward = 2 * side * cos_cycle(t), .outward = 1 + breath, .elbow = 13 + 2 * breath};
        });
    };
    return animate_legs(body, timing, {.seconds = 4, .trunk = trunk, .step = standing_steps(body), .crouch = 0.004F});
}

PoseSequence biped_walk(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    LegMotion leg_motion{.seconds = 1.07F, .crouch = 0.005F, .most_crouch = 0.08F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.x = 0.025F * body.leg_length * sin_cycle(t - 0.05F);
        upper_body.trunk(pose, {2, -6 * cos_cycle(t), 3 * sin_cycle(t + 0.08F)},
                         {2 + cos_cycle(2 * t), 12 * cos_cycle(t), -4 * sin_cycle(t + 0.08F)},
                         {1 + cos_cycle(2 * t - 0.15F), 0, 0}, t);
        upper_body.arms(pose, [&](float side) {
            return ArmPose{.forward = -3 - 21 * side * cos_cycle(t - 0.03F),
                           .outward = 1,
                           .elbow = 22 - 12 * side * cos_cycle(t - 0.09F)};
        });
    };
    set_gait(body,
             {.duty = 0.6F,
              .stride = 0.82F,
              .lift = 0.07F,
              .trail = 0.07F,
              .heel_strike = 16,
              .toe_off = 42,
              .lands = alternating},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence biped_run(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    LegMotion leg_motion{.seconds = 0.7F, .crouch = 0.05F, .most_crouch = 0.12F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        // Lowest in the middle of each stance, and highest in flight.
        pose.translation = Vec3{0.012F * sin_cycle(t), -0.035F * cos_cycle(2 * (t - 0.16F)), 0} * body.leg_length;
        upper_body.trunk(pose, {8, -8 * cos_cycle(t + 0.08F), 3 * sin_cycle(t)},
                         {6, 22 * cos_cycle(t + 0.1F), -4 * sin_cycle(t)}, {4, 0, 0}, t);
        upper_body.arms(pose, [&](float side) {
            const float swing = -side * cos_cycle(t + 0.1F);
            return ArmPose{.forward = -6 + 38 * swing, .outward = 4, .elbow = 85 + 15 * swing, .grip = 50};
        });
    };
    set_gait(body,
             {.duty = 0.34F,
              .stride = 0.85F,
              .lift = 0.3F,
              .trail = 0.12F,
              .heel_strike = 6,
              .toe_off = 52,
              .lands = alternating},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence biped_wave(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    const float waving = upper_body.has_arm(right_side) ? -1 : 1;
    const auto trunk = [&](Pose& pose, float t) {
        const float up = smoothstep(t, 0, 0.22F) * smoothstep(t, 1, 0.78F);
        pose.translation.x = -waving * 0.025F * body.leg_length * up;
        upper_body.trunk(pose, {0, 0, -waving * up}, {-2 * up, 0, 5 * waving * up}, {-2 * up, 0, -4 * waving * up}, t);
        upper_body.arms(pose, [&](float side) {
            if (side != waving) return ArmPose{.outward = 1 + 2 * up, .elbow = 13};
            return ArmPose{.forward = 12 * up,
                           .outward = 1 + (62 + 4 * sin_cycle(5 * t + 0.1F)) * up,
                           .elbow = 13 + (62 + 22 * sin_cycle(5 * t)) * up,
                           .twist = 80 * up,
                           .wrist = 14 * sin_cycle(5 * t - 0.15F) * up,
                           .grip = 12 * (1 - up)};
        });
    };
    return animate_legs(body, timing,
                        {.seconds = 2.6F, .trunk = trunk, .step = standing_steps(body), .crouch = 0.004F});
}

}  // namespace sinew::animation
