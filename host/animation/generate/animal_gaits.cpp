// Footfall orders follow Hildebrand, "The quadrupedal gaits of vertebrates" (1989).
#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/gait.hpp"

namespace sinew::animation {
namespace {

/// The phases at which the left fore, right fore, left hind and right hind feet land.
std::function<float(const Leg&)> footfalls(std::array<float, 4> phases) {
    return [phases](const Leg& leg) { return phases[(leg.pair == 0 ? 0 : 2) + (leg.side > 0 ? 0 : 1)]; };
}

/// Each arm sweeps back along the floor, and curls up to come forward.
void crawl(const Rig& rig, Pose& pose, float phase) {
    for (const SidedChain& arm : chains_of(rig, {BodyPart::tentacle})) {
        const Vec3 out = span_of(rig, arm.joints), lifting = normalized(cross(out, rig.up));
        const auto count = static_cast<float>(arm.joints.size());
        const float own = phase + (arm.pair % 2 == 0 ? 0 : 0.5F) + 0.04F * static_cast<float>(arm.pair);
        wave_chain(pose, arm.joints, {0, out.x < 0 ? -60.0F : 60.0F, 0}, own, 0.6F);
        for (std::size_t k = 0; k < arm.joints.size(); ++k) {
            const float lift = 0.5F - 0.5F * cos_cycle(own - 0.3F * static_cast<float>(k) / count);
            Quat& rotation = pose.rotations[arm.joints[k]];
            rotation = rotation_about(lifting, radians(40) * lift * lift / count) * rotation;
        }
    }
}

/// A body with no legs rocks along.
void rock_legless_body(const NormalizedRig& body, Pose& pose, float phase) {
    if (!body.legs.empty() || body.rig.find({BodyPart::tentacle, 0, 1, 1}) >= 0) return;
    rotate_joint(pose, body.hips, {0, 12 * cos_cycle(phase), 8 * sin_cycle(phase)});
    swing_chains(body.rig, pose, {BodyPart::limb}, 30, phase);
}

/// `effort` is 0 for a walk and 1 for a run.
PoseSequence arthropod_gait(const NormalizedRig& body, const Timing& timing, float effort) {
    const Rig& rig = body.rig;
    LegMotion leg_motion{.seconds = (body.legs.empty() ? 1.8F : 0.8F) * std::lerp(1.0F, 0.5F, effort),
                         .most_crouch = 0.12F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.x += 0.01F * body.leg_length * sin_cycle(t);
        rotate_joint(pose, body.hips, {0, 2 * cos_cycle(t), sin_cycle(t)});
        steady_head(body, pose, {0, 3 * sin_cycle(t), 0});
        wave_chain(pose, rig.chain(BodyPart::tail), {0, 9, 0}, t);
        swing_chains(rig, pose, {BodyPart::antenna, BodyPart::claw, BodyPart::wing, BodyPart::hindwing}, 14, t);
        crawl(rig, pose, t);
        rock_legless_body(body, pose, t);
    };
    // With eight legs, each set ripples from back to front.
    const float ripples = body.legs.size() > 6 ? 0.04F : 0;
    const auto lands = [=](const Leg& leg) { return alternating(leg) - ripples * static_cast<float>(leg.pair); };
    set_gait(body,
             {.duty = std::lerp(0.56F, 0.5F, effort) + ripples,
              .stride = std::lerp(0.46F, 0.56F, effort),
              .lift = std::lerp(0.13F, 0.16F, effort),
              .lands = lands},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

/// The trunk of a bird or a dinosaur on the move, which leans forward by `lean` degrees.
void pose_two_legged_trunk(const NormalizedRig& body, Pose& pose, float t, float lean) {
    const Rig& rig = body.rig;
    const std::vector<int> tail = rig.chain(BodyPart::tail);
    if (is_theropod(body)) {
        // The back stays level, and the tail swings against the hips.
        pose.translation.x += 0.035F * body.leg_length * sin_cycle(t - 0.05F);
        rotate_joint(pose, body.hips, {0.3F * lean + cos_cycle(2 * t), -5 * cos_cycle(t), 2 * sin_cycle(t)});
        bend_chain(pose, rig.chain(BodyPart::spine), {0, 6 * cos_cycle(t), -2 * sin_cycle(t)});
        bend_chain(pose, rig.chain(BodyPart::neck), {lean, 0, 0});
        steady_head(body, pose, {2 * cos_cycle(2 * t - 0.2F), 0, 0});
        wave_chain(pose, tail, {0, 26, 0}, t + 0.25F);
        return;
    }
    pose.translation.x += 0.05F * body.leg_length * sin_cycle(t - 0.05F);
    rotate_joint(pose, body.hips, {lean + 2 * cos_cycle(2 * t), -6 * cos_cycle(t), 4 * sin_cycle(t)});
    // The head darts forward at each step, and stays level.
    const int head = rig.find(BodyPart::head);
    bend_chain(pose, rig.chain(BodyPart::neck),
               {4 + lean + (14 - 0.7F * lean) * sin_cycle(2 * t), 5 * cos_cycle(t), 0});
    if (head >= 0) set_world_rotation(rig, pose, head, {});
    wave_chain(pose, tail, {0, 16, 0}, t);
    rock_legless_body(body, pose, t);
}

}  // namespace

PoseSequence creature_idle(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const auto trunk = [&](Pose& pose, float t) {
        pose.translation +=
            Vec3{0.012F * sin_cycle(t), 0.006F * (sin_cycle(2 * t) - 1), 0.01F * cos_cycle(t)} * body.leg_length;
        rotate_joint(pose, body.hips, {0, (body.legs.empty() ? 3 : 0.7F) * sin_cycle(t), 0});
        bend_chain(pose, rig.chain(BodyPart::spine), {0.8F * sin_cycle(2 * t), 0, 0});
        steady_head(body, pose, {3 * sin_cycle(2 * t - 0.2F), 13 * sin_cycle(t - 0.1F), 0});
        wave_chain(pose, rig.chain(BodyPart::tail), {0, rig.plan == Plan::quadruped ? 24.0F : 8.0F, 0}, 2 * t);
        swing_chains(rig, pose,
                     {BodyPart::ear, BodyPart::antenna, BodyPart::claw, BodyPart::trunk, BodyPart::tentacle,
                      BodyPart::limb, BodyPart::branch},
                     10, 2 * t);
        swing_chains(rig, pose, {BodyPart::wing, BodyPart::hindwing}, 4, 2 * t);
    };
    return animate_legs(body, timing, {.seconds = 4, .trunk = trunk, .step = standing_steps(body), .crouch = 0.004F});
}

PoseSequence quadruped_walk(const NormalizedRig& body, const Timing& timing) {
    LegMotion leg_motion{.seconds = 1.1F, .crouch = 0.004F, .most_crouch = 0.055F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.x = 0.015F * body.leg_length * sin_cycle(t - 0.15F);
        rotate_joint(pose, body.hips, {0, -3 * cos_cycle(t), 2 * sin_cycle(t)});
        bend_chain(pose, body.rig.chain(BodyPart::spine),
                   {0, 3 * cos_cycle(t) - 2.5F * sin_cycle(t), -2 * sin_cycle(t) - 1.5F * cos_cycle(t)});
        steady_head(body, pose, {3 + 3 * cos_cycle(2 * t - 0.8F), 2 * sin_cycle(t), 0});
        wave_chain(pose, body.rig.chain(BodyPart::tail), {0, 30, 0}, t);
        rock_legless_body(body, pose, t);
    };
    set_gait(body, {.duty = 0.66F, .stride = 0.72F, .lift = 0.11F, .lands = footfalls({0.25F, 0.75F, 0, 0.5F})},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence quadruped_trot(const NormalizedRig& body, const Timing& timing) {
    LegMotion leg_motion{.seconds = 0.66F, .crouch = 0.04F, .most_crouch = 0.11F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.y = -0.022F * body.leg_length * cos_cycle(2 * (t - 0.22F));
        rotate_joint(pose, body.hips, {0, -2.5F * cos_cycle(t), 2 * sin_cycle(t)});
        bend_chain(pose, body.rig.chain(BodyPart::spine), {0, 5 * cos_cycle(t), -4 * sin_cycle(t)});
        steady_head(body, pose, {2 * cos_cycle(2 * t - 0.6F), 0, 0});
        wave_chain(pose, body.rig.chain(BodyPart::tail), {0, 20, 0}, t);
        rock_legless_body(body, pose, t);
    };
    set_gait(body, {.duty = 0.44F, .stride = 0.74F, .lift = 0.18F, .lands = footfalls({0.5F, 0, 0, 0.5F})}, leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence quadruped_run(const NormalizedRig& body, const Timing& timing) {
    // A long body on short legs cannot rock as far as a horse's.
    float shortest = 1, front = -1, back = 1;
    for (const Leg& leg : body.legs) {
        const Vec3 hip = body.rig.position(leg.upper);
        shortest = std::min(shortest, hip.y - leg.heel.y);
        front = std::max(front, hip.z);
        back = std::min(back, hip.z);
    }
    const float rocking = front > back ? std::clamp(shortest / (front - back), 0.3F, 1.0F) : 1;
    LegMotion leg_motion{.seconds = 0.53F, .crouch = 0.06F, .most_crouch = 0.17F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        // The back is rounded as the hind feet land, and stretched as the forefeet reach out.
        const float gathered = rocking * cos_cycle(t + 0.06F), rearing = rocking * sin_cycle(t + 0.02F);
        pose.translation.y = -0.04F * body.leg_length * sin_cycle(t + 0.08F);
        rotate_joint(pose, body.hips, {-11 * gathered - 5 * rearing, 0, 0});
        bend_chain(pose, body.rig.chain(BodyPart::spine), {20 * gathered, 0, 0});
        steady_head(body, pose, {6 - 4 * rearing, 0, 0});
        wave_chain(pose, body.rig.chain(BodyPart::tail), {22, 0, 0}, t);
        rock_legless_body(body, pose, t);
    };
    set_gait(
        body,
        {.duty = 0.28F, .stride = 0.85F, .lift = 0.24F, .toe_off = 40, .lands = footfalls({0.44F, 0.55F, 0, 0.1F})},
        leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence arthropod_walk(const NormalizedRig& body, const Timing& timing) {
    return arthropod_gait(body, timing, 0);
}

PoseSequence arthropod_run(const NormalizedRig& body, const Timing& timing) {
    return arthropod_gait(body, timing, 1);
}

PoseSequence two_legged_walk(const NormalizedRig& body, const Timing& timing) {
    const bool heavy = is_theropod(body);
    LegMotion leg_motion{.seconds = heavy ? 1.1F : 0.87F, .most_crouch = 0.09F};
    leg_motion.trunk = [&](Pose& pose, float t) { pose_two_legged_trunk(body, pose, t, 0); };
    set_gait(body, {.duty = 0.6F, .stride = 0.8F, .lift = heavy ? 0.13F : 0.2F, .toe_off = 30, .lands = alternating},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence two_legged_run(const NormalizedRig& body, const Timing& timing) {
    LegMotion leg_motion{.seconds = is_theropod(body) ? 0.7F : 0.53F, .crouch = 0.04F, .most_crouch = 0.13F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.y -= 0.03F * body.leg_length * cos_cycle(2 * (t - 0.19F));
        pose_two_legged_trunk(body, pose, t, 10);
    };
    set_gait(body, {.duty = 0.38F, .stride = 0.85F, .lift = 0.26F, .trail = 0.06F, .toe_off = 45, .lands = alternating},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

}  // namespace sinew::animation
