// Jumping and turning on the spot, on any number of legs.
#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/gait.hpp"
#include "animation/generate/upper_body.hpp"
#include "core/box.hpp"

namespace sinew::animation {
namespace {

constexpr float jump_leaves = 0.36F, jump_lands = 0.66F;  // Phases.

float flown_at(float t) {
    return std::clamp((t - jump_leaves) / (jump_lands - jump_leaves), 0.0F, 1.0F);
}

float arc_at(float t) {
    return 4 * flown_at(t) * (1 - flown_at(t));
}

/// The legs push and brake hardest when they are nearly straight, so the flight's speed carries on.
float squat_at(float t) {
    const auto pushed = [t](float from, float to) { return std::pow((t - from) / (to - from), 2.0F); };
    if (t < jump_leaves) return t < 0.26F ? smoothstep(t, 0.03F, 0.26F) : 1 - pushed(0.26F, jump_leaves);
    if (t > jump_lands) return 0.85F * (t > 0.75F ? smoothstep(t, 1, 0.75F) : 1 - pushed(0.75F, jump_lands));
    return 0;
}

}  // namespace

PoseSequence legged_jump(const NormalizedRig& body, const Timing& timing) {
    constexpr float height = 0.5F, distance = 1.3F;  // Leg lengths.
    const bool upright = form_of(body) == Form::upright;
    const UpperBody upper_body(body);
    const float depth = upright ? 0.27F * body.leg_length : squat_depth(body);
    // Nose up as it leaves and down as it lands, by as much as the legs can make up for.
    Box hips;
    for (const Leg& leg : body.legs) hips.add(body.rig.position(leg.upper));
    const float rocking = hips.empty() ? 12 : std::min(14.0F, 16 * body.leg_length / std::max(hips.size().z, 1e-3F));
    const auto pitch_at = [&](float t) {
        return upright ? 0 : -rocking * sin_cycle(flown_at(t)) * std::sqrt(arc_at(t));
    };
    const Vec3 pivot = hips.empty() ? body.rig.position(body.hips) : hips.centre();

    const auto trunk = [&](Pose& pose, float t) {
        const float squat = squat_at(t), arc = arc_at(t);
        if (upright) {
            upper_body.trunk(pose, {20 * squat, 0, 0}, {16 * squat - 5 * arc, 0, 0}, {12 * squat - 6 * arc, 0, 0}, t);
            const float swing = ease_keys(t, {{0, 0}, {0.24F, -45}, {0.44F, 115}, {0.72F, 45}, {1, 0}});
            upper_body.arms(pose, [&](float) {
                return ArmPose{.forward = swing, .outward = 1 + 14 * arc, .elbow = 13 + 0.2F * std::abs(swing)};
            });
        } else {
            rotate_body(body, pose, euler_rotation({pitch_at(t), 0, 0}), pivot);
            steady_head(body, pose, {8 * squat + 0.5F * pitch_at(t), 0, 0});
        }
        pose.translation += {0, height * body.leg_length * arc - depth * squat, -0.4F * depth * squat};
    };
    const StepAtPhase standing = standing_steps(body);
    const auto step = [&](const Leg& leg, float t, float scale) {
        Step made = standing(leg, t, scale);
        made.air = arc_at(t);
        const float rise = -std::sin(radians(pitch_at(t))) * (body.rig.position(leg.upper).z - pivot.z);
        made.offset.y += (height + 0.12F * made.air) * made.air * body.leg_length + rise;
        made.pitch = ease_keys(t, {{0.29F, 0}, {0.39F, 38}, {0.62F, 18}, {0.7F, 0}});
        return made;
    };
    PoseSequence jump = animate_legs(
        body, timing, {.seconds = 1.6F, .trunk = trunk, .step = step, .crouch = 0.004F, .grounded = false});
    for (std::size_t k = 0; k < jump.path.size(); ++k) {
        jump.path[k].z = distance * body.leg_length * flown_at(jump.times[k] / jump.times.back());
    }
    return jump;
}

PoseSequence legged_turn(const NormalizedRig& body, const Timing& timing) {
    // Once round to the left, so that it loops. It is worked out as the body sees it, with the floor turning below.
    constexpr float duty = 0.6F, longest_step = 0.42F;  // Of the cycle; leg lengths.
    const Rig& rig = body.rig;
    const bool upright = form_of(body) == Form::upright;
    const UpperBody upper_body(body);
    const auto stand = [&](const Leg& leg) {
        return upright ? standing_steps(body)(leg, 0, 1).offset : Vec3{leg.stance_offset.x, 0, leg.stance_offset.z};
    };
    Box feet;
    for (const Leg& leg : body.legs) feet.add(leg.ankle.point + stand(leg));
    const Vec3 centre = upright || feet.empty() ? rig.position(body.hips) : feet.centre();
    const float radius = feet.empty() ? 0 : std::hypot(feet.size().x, feet.size().z) / 2;
    const float cycles = std::clamp(std::round(2 * pi * radius * duty / (longest_step * body.leg_length)), 5.0F, 12.0F);
    const float sweep = 360 / cycles * duty;  // Degrees that a planted foot rotates through.

    const auto trunk = [&](Pose& pose, float t) {
        const float beat = cycles * t;
        if (upright) {
            pose.translation.x = 0.03F * body.leg_length * sin_cycle(beat - 0.05F);
            upper_body.trunk(pose, {0, 0, 2 * sin_cycle(beat)}, {1, 10, -3 * sin_cycle(beat)}, {0, 28, 0}, beat);
            upper_body.arms(pose, [&](float side) {
                return ArmPose{.forward = 6 * side * sin_cycle(beat), .outward = 4, .elbow = 18};
            });
            return;
        }
        rotate_joint(pose, body.hips, {0, 0, (body.legs.empty() ? 6.0F : 1.5F) * sin_cycle(beat)});
        steady_head(body, pose, {2 * cos_cycle(2 * beat), 30, 0});
        bend_chain(pose, rig.chain(BodyPart::tail), {0, -25, 0});
        swing_chains(rig, pose, {BodyPart::tentacle}, 25, beat);
    };
    const auto step = [&](const Leg& leg, float t, float) {
        const float since = cycles * t - alternating(leg), cycle = since - std::floor(since);
        const float swung = std::max(0.0F, (cycle - duty) / (1 - duty));
        // On two legs the toes stay turned out, so that the feet never cross.
        const float splay = body.legs.size() > 2 ? 0 : 0.3F * static_cast<float>(leg.side);
        Step made{.offset = stand(leg), .yaw = sweep * (0.5F + smoothstep(swung, 0, 1) / duty - cycle / duty + splay)};
        const Vec3 ankle = leg.ankle.point + made.offset;
        made.offset += map_point(rotation_about_point(euler_rotation({0, made.yaw, 0}), centre), ankle) - ankle;
        made.air = std::sin(pi * swung);
        made.offset.y = 0.07F * body.leg_length * made.air;
        made.pitch = 14 * made.air;
        return made;
    };
    const float seconds = std::min(0.9F * cycles, 6.0F);
    PoseSequence loop = animate_legs(body, timing, {.seconds = seconds, .trunk = trunk, .step = step});
    spin(body, loop, centre);
    return loop;
}

}  // namespace sinew::animation
