// Attacks and flinches. Each begins and ends standing.
#include <algorithm>
#include <cmath>
#include <optional>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/gait.hpp"
#include "animation/generate/upper_body.hpp"

namespace sinew::animation {
namespace {

/// A slow wind-up, a quick blow and a recovery: each of the two rises from 0 to 1 and falls again.
struct StrikeCurve {
    float anticipation, action;

    explicit StrikeCurve(float t)
        : anticipation(ease_keys(t, {{0, 0}, {0.33F, 1}, {0.47F, 0}})),
          action(ease_keys(t, {{0.33F, 0}, {0.47F, 1}, {0.56F, 1}, {1, 0}})) {}

    /// A value that is `rest` before and after.
    [[nodiscard]] float operator()(float at_anticipation, float at_action, float rest = 0) const {
        return rest + (at_anticipation - rest) * anticipation + (at_action - rest) * action;
    }
};

/// Wide just before the blow lands, and snapped shut by it.
float bite_gape(float t) {
    return ease_keys(t, {{0.1F, 0}, {0.4F, 32}, {0.5F, 0}});
}

struct Weapon {
    int side = 0, hand = 0;
    Vec3 direction;  ///< From the hand to its far end, at rest.
};

/// What is on a hand's socket, or else what reaches much farther from the wrist than fingers do. The right hand's
/// first.
std::optional<Weapon> held_weapon(const NormalizedRig& body) {
    constexpr float longest_hand = 0.28F;  // Body lengths.
    const Rig& rig = body.rig;
    for (const int side : {right_side, left_side}) {
        const int hand = rig.find(BodyPart::hand, side), socket = rig.find(BodyPart::socket, side);
        if (hand < 0) continue;
        Vec3 farthest;
        for (const SkinPoint& point : skin_below(body, hand)) {
            if (distance(point.at, rig.position(hand)) > length(farthest)) farthest = point.at - rig.position(hand);
        }
        const bool on_socket = socket >= 0 && rig.carries(hand, socket) && !skin_below(body, socket).empty();
        if (on_socket || length(farthest) > longest_hand) return Weapon{side, hand, normalized(farthest)};
    }
    return {};
}

PoseSequence weapon_swing(const NormalizedRig& body, const Timing& timing, const Weapon& weapon) {
    constexpr float most_wrist = radians(80);
    const Rig& rig = body.rig;
    const UpperBody upper_body(body);
    const auto armed = static_cast<float>(weapon.side);
    return animate_gesture(body, timing, 1.2F, [&](Pose& pose, float t) {
        const StrikeCurve strike(t);
        pose.translation += Vec3{0, strike(0, -0.07F), strike(-0.05F, 0.1F)} * body.leg_length;
        upper_body.trunk(pose, {strike(-2, 8), armed * strike(12, -12), 0},
                         {strike(-10, 14), armed * strike(22, -20), 0}, {strike(-4, 8), 0, 0}, 0);
        upper_body.arms(pose, [&](float side) {
            if (side != armed)
                return ArmPose{.forward = strike(35, -22), .outward = strike(8, 10, 1), .elbow = strike(55, 45, 13)};
            return ArmPose{.forward = strike(140, 68),
                           .outward = strike(14, -4, 1),
                           .elbow = strike(75, 12, 13),
                           .grip = strike(55, 55, 12)};
        });
        // However it is held, the weapon goes back over the shoulder and comes down pointing ahead.
        const float cocked = ease_keys(t, {{0, 40}, {0.33F, 160}, {0.49F, -8}});
        const Vec3 wanted{0, std::sin(radians(cocked)), std::cos(radians(cocked))};
        const Quat aim = rotation_between(rotate(world_rotation(rig, pose, weapon.hand), weapon.direction), wanted);
        const float fraction = strike(1, 1) * most_wrist / std::max(angle_of(aim), most_wrist);
        add_world_rotation(rig, pose, weapon.hand, mix_rotations({}, aim, fraction));
    });
}

PoseSequence punch(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    const float leading = upper_body.has_arm(right_side) ? -1 : 1;
    return animate_gesture(body, timing, 0.9F, [&](Pose& pose, float t) {
        const StrikeCurve strike(t);
        pose.translation += Vec3{0, strike(-0.04F, -0.06F), strike(-0.05F, 0.11F)} * body.leg_length;
        upper_body.trunk(pose, {strike(2, 6), leading * strike(12, -14), 0},
                         {strike(2, 7), leading * strike(20, -24), 0}, {strike(5, 3), 0, 0}, 0);
        upper_body.arms(pose, [&](float side) {
            const float grip = strike(75, 75, 12);
            if (side != leading) return ArmPose{.forward = strike(45, 10), .elbow = strike(95, 115, 13), .grip = grip};
            // The chest has turned, so the arm goes out to the side of it to point straight ahead.
            return ArmPose{
                .forward = strike(-25, 100), .outward = strike(10, 24, 1), .elbow = strike(115, 5, 13), .grip = grip};
        });
    });
}

/// The head is drawn back and thrust forward. `dip` is how many degrees the neck goes down as it is.
PoseSequence head_strike(const NormalizedRig& body, const Timing& timing, float seconds, float dip) {
    const Rig& rig = body.rig;
    const float depth = squat_depth(body), tipping = form_of(body) == Form::two_legs ? 0.4F * dip : 3;
    return animate_gesture(body, timing, seconds, [&](Pose& pose, float t) {
        const StrikeCurve strike(t);
        rotate_body(body, pose, euler_rotation({strike(-0.4F, 1) * tipping, 0, 0}), rig.position(body.hips));
        pose.translation += {0, depth * strike(-0.45F, -0.25F), body.leg_length * strike(-0.13F, 0.2F)};
        const std::vector<int> neck = rig.chain(BodyPart::neck);
        if (!neck.empty()) rotate_joint(pose, neck.front(), {strike(-18, dip), 0, 0});
        steady_head(body, pose, {strike(-14, 0.6F * dip - 8), 0, 0});
        bend_chain(pose, rig.chain(BodyPart::tail), {strike(18, 4), 0, 0});
        open_jaw(rig, pose, bite_gape(t));
    });
}

/// A scorpion's tail comes forward over its back; a wasp's abdomen curls under it.
PoseSequence sting(const NormalizedRig& body, const Timing& timing, std::span<const int> tail, bool overhead) {
    const Rig& rig = body.rig;
    const Effector tip{tail.back(), rig.axes[tail.back()].end};
    const Vec3 hips = rig.position(body.hips);
    float reach = 0;
    for (const int joint : tail) reach += distance(rig.position(joint), rig.axes[joint].end);
    return animate_gesture(body, timing, 1.1F, [&](Pose& pose, float t) {
        const StrikeCurve strike(t);
        rotate_body(body, pose, euler_rotation({overhead ? strike(-3, 8) : strike(4, -22), 0, 0}), hips);
        pose.translation +=
            Vec3{0, overhead ? strike(0, 0.03F) : strike(0, 0.12F), strike(-0.08F, 0.12F)} * body.leg_length;
        bend_chain(pose, tail, {overhead ? strike(-18, 0) : strike(22, -85), 0, 0});
        if (overhead) {
            Pose struck = pose;
            reach_with_chain(rig, struck, tail, tip, rig.position(tail.front()) + Vec3{0, 0.3F * reach, 0.65F * reach},
                             false);
            pose = mix_poses(pose, struck, strike.action);
        }
        for (const SidedChain& claw : chains_of(rig, {BodyPart::claw}))
            bend_chain(pose, claw.joints, {strike(-15, -8), claw.side * strike(20, 10), 0});
    });
}

/// It rears, and comes down with its fangs and its claws, or else its front legs or its tentacles.
PoseSequence pounce(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const std::vector<SidedChain> claws = chains_of(rig, {BodyPart::claw}), arms = chains_of(rig, {BodyPart::tentacle});
    const StepAtPhase standing = standing_steps(body);
    LegMotion leg_motion{.seconds = 1.1F, .crouch = 0.004F, .most_crouch = 0.2F, .steady = false};
    leg_motion.trunk = [&](Pose& pose, float t) {
        const StrikeCurve strike(t);
        rotate_body(body, pose, euler_rotation({strike(-16, 7), 0, 0}), rig.position(body.hips));
        pose.translation += Vec3{0, strike(0.05F, 0), strike(-0.1F, 0.18F)} * body.leg_length;
        for (const SidedChain& claw : claws)
            bend_chain(pose, claw.joints, {strike(-45, 0), claw.side * strike(35, -25), 0});
        for (const SidedChain& arm : arms) {
            const Vec3 out = normalized(span_of(rig, arm.joints));
            bend_chain(pose, arm.joints, {std::max(out.z, 0.0F) * strike(-110, -10), 0, 0});
        }
        open_jaw(rig, pose, bite_gape(t));
    };
    leg_motion.step = [&](const Leg& leg, float t, float scale) {
        Step step = standing(leg, t, scale);
        if (leg.pair > 0 || !claws.empty()) return step;
        const StrikeCurve strike(t);
        step.air = strike.anticipation + 0.25F * std::sin(pi * smoothstep(t, 0.56F, 1));
        step.offset += Vec3{0, 0.6F * step.air, strike(0, 0.25F)} * body.leg_length;
        return step;
    };
    return animate_legs(body, timing, leg_motion);
}

}  // namespace

PoseSequence upright_attack(const NormalizedRig& body, const Timing& timing) {
    const std::optional<Weapon> weapon = held_weapon(body);
    return weapon ? weapon_swing(body, timing, *weapon) : punch(body, timing);
}

PoseSequence animal_attack(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const bool pecks = form_of(body) == Form::two_legs && can_fly(body) && !has_long_tail(body);
    if (pecks) return head_strike(body, timing, 0.8F, 55);
    // A high head has to come down to its target.
    const int head = rig.find(BodyPart::head);
    const std::vector<int> neck = rig.chain(BodyPart::neck);
    const float raised = head < 0 || neck.empty() ? 0 : normalized(rig.position(head) - rig.position(neck.front())).y;
    return head_strike(body, timing, 1, 12 + 30 * std::max(raised, 0.0F));
}

PoseSequence arthropod_attack(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const std::vector<int> tail = rig.chain(BodyPart::tail);
    if (tail.empty()) return pounce(body, timing);
    const bool overhead = tail.size() > 2 && normalized(span_of(rig, tail)).y > 0.5F;
    return overhead || can_fly(body) ? sting(body, timing, tail, overhead) : pounce(body, timing);
}

PoseSequence legged_hit(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const bool upright = form_of(body) == Form::upright;
    const UpperBody upper_body(body);
    const float depth = squat_depth(body);
    return animate_gesture(body, timing, 0.7F, [&](Pose& pose, float t) {
        // The blow comes from the front. The head and arms feel it after the trunk.
        const float jolt = ease_keys(t, {{0, 0}, {0.16F, 1}, {0.65F, -0.1F}, {1, 0}});
        const float whip = ease_keys(t, {{0, 0}, {0.26F, 1}, {0.72F, -0.2F}, {1, 0}});
        pose.translation += {0, -0.35F * depth * std::max(whip, 0.0F), -0.12F * body.leg_length * jolt};
        open_jaw(rig, pose, 16 * std::max(whip, 0.0F));
        if (upright) {
            upper_body.trunk(pose, {-4 * jolt, 6 * jolt, 0}, {-16 * jolt, 10 * jolt, 0}, {-26 * whip, 12 * whip, 0}, 0);
            upper_body.arms(pose, [&](float) {
                return ArmPose{
                    .forward = 14 * whip, .outward = 1 + 16 * std::abs(whip), .elbow = 13 + 35 * std::abs(whip)};
            });
            return;
        }
        rotate_body(body, pose, euler_rotation({(body.legs.size() > 2 ? -3.0F : -10.0F) * jolt, 4 * jolt, 6 * jolt}),
                    rig.position(body.hips));
        steady_head(body, pose, {-22 * whip, 24 * whip, 0});
        bend_chain(pose, rig.chain(BodyPart::tail), {-12 * whip, 20 * whip, 0});
    });
}

}  // namespace sinew::animation
