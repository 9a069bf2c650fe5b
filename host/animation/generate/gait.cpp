#include "animation/generate/gait.hpp"

#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/floor_contact.hpp"
#include "animation/generate/standing_pose.hpp"
#include "core/box.hpp"

namespace sinew::animation {
namespace {

/// What a step asks of a leg's joints, in the world.
struct FootTarget {
    Vec3 ankle;
    Quat foot, toe;
};

/// How far the leg has swung back from rest, in degrees.
float leg_swing(const NormalizedRig& body, const Leg& leg, const Step& step) {
    const Vec3 down = lerp(leg.heel, leg.tip, 0.5F) - body.rig.position(leg.upper);
    const float height = std::max(-down.y, 0.5F * leg.reach);
    return (std::atan2(down.z, height) - std::atan2(down.z + step.offset.z, height)) / radians(1);
}

FootTarget foot_target_of(const NormalizedRig& body, const Leg& leg, const Step& step) {
    const Vec3 move = step.offset - Vec3{0, leg.heel.y, 0};
    if (leg.foot < 0) return {leg.ankle.point + move};
    float foot = step.pitch, toe = step.pitch < 0 ? step.pitch : step.pitch * step.air;
    if (leg.on_toes) {
        // A foreleg folds at the wrist as it swings; a hock only flexes.
        const bool foreleg = body.rig.plan == Plan::quadruped && leg.pair == 0;
        const float fold = foreleg ? 60 : 10;
        foot = 0.8F * leg_swing(body, leg, step) + 0.4F * std::max(step.pitch, 0.0F) + fold * step.air;
        toe = step.air * (foot + 25);
    }
    if (leg.toe < 0) toe = foot;
    const Affine sole = Affine{.origin = move} *
                        rotation_about_point(euler_rotation({0, step.yaw, 0}), leg.ankle.point) *
                        rotation_about_point(euler_rotation({toe, 0, 0}), toe < 0 ? leg.heel : leg.tip);
    const Vec3 ball = body.rig.position(leg.toe < 0 ? leg.foot : leg.toe);
    const Vec3 ankle =
        map_point(sole * rotation_about_point(euler_rotation({foot - toe, 0, 0}), ball), leg.ankle.point);
    return {ankle, euler_rotation({foot, step.yaw, 0}), euler_rotation({toe, step.yaw, 0})};
}

void reach_foot_target(const Rig& rig, Pose& pose, const Leg& leg, const FootTarget& foot_target, float yaw) {
    const Vec3 hip = posed_joint(rig, pose, leg.upper);
    const Vec3 from = leg.ankle.point - rig.position(leg.upper), to = foot_target.ankle - hip;
    // A sprawled leg rows about the vertical, and so keeps its knee up.
    const float sprawl = leg.foot < 0 ? smoothstep(std::hypot(from.x, from.z) / leg.reach, 0.2F, 0.5F) : 0;
    const float rowing = std::atan2(cross(from, to).y, from.x * to.x + from.z * to.z) / radians(1);
    set_world_rotation(rig, pose, leg.upper, euler_rotation({0, std::lerp(yaw, rowing, sprawl), 0}));
    if (leg.lower < 0) {
        const Vec3 end = posed_point(rig, pose, leg.upper, leg.ankle.point);
        add_world_rotation(rig, pose, leg.upper, rotation_between(end - hip, to));
        return;
    }
    reach_with_two_bones(rig, pose, leg.upper, leg.lower, leg.ankle, foot_target.ankle);
    if (leg.foot >= 0) set_world_rotation(rig, pose, leg.foot, foot_target.foot);
    if (leg.toe >= 0) set_world_rotation(rig, pose, leg.toe, foot_target.toe);
}

/// The skin decides: the ankle goes up or down until the sole is at the step's height.
void place_foot(const NormalizedRig& body, Pose& pose, const Leg& leg, const Step& step) {
    constexpr int rounds = 3;
    FootTarget foot_target = foot_target_of(body, leg, step);
    for (int round = 1;; ++round) {
        reach_foot_target(body.rig, pose, leg, foot_target, step.yaw);
        if (round == rounds) return;
        const float miss = step.offset.y - lowest_height(leg.skin, skinning_matrices_of(body.rig, pose));
        foot_target.ankle.y += std::clamp(miss, -0.1F * leg.reach, 0.15F * leg.reach);
    }
}

void swing_scapula(const NormalizedRig& body, Pose& pose, const Leg& leg, const Step& step) {
    rotate_joint(pose, leg.scapula, {0.5F * leg_swing(body, leg, step), 0, 0});
}

/// How far the hips must sink for the leg to reach its step.
float needed_drop(const NormalizedRig& body, Pose pose, const Leg& leg, const Step& step) {
    constexpr float straightest = 0.99F;  // A knee snaps if it locks.
    if (leg.lower < 0 || step.air > 0) return -1;
    swing_scapula(body, pose, leg, step);
    const Vec3 down = foot_target_of(body, leg, step).ankle - posed_joint(body.rig, pose, leg.upper);
    const float reach = straightest * leg.reach, spare = reach * reach - down.x * down.x - down.z * down.z;
    return -down.y - std::copysign(std::sqrt(std::abs(spare)), spare);
}

/// The legs whose hips rise and fall together.
struct Girdle {
    std::vector<const Leg*> legs;
    float position = 0;        ///< Along the body.
    std::vector<float> drops;  ///< For each frame.
};

float phase_of(std::size_t frame, std::size_t frames) {
    return static_cast<float>(frame) / static_cast<float>(frames);
}

/// A walking quadruped's shoulders are highest when its hips are lowest, so it has two girdles, the front one first.
/// To sink both as far as either needs would keep it crouched.
std::vector<Girdle> girdles_of(const NormalizedRig& body, const LegMotion& leg_motion, float allowed) {
    const bool rocks = form_of(body) == Form::four_legs && leg_motion.grounded && leg_motion.travel > 0;
    std::vector<Girdle> girdles(rocks ? 2 : 1);
    for (const Leg& leg : body.legs) {
        // A leg that cannot reach the floor at all is ignored.
        const Step still{{leg.stance_offset.x, 0, leg.stance_offset.z}};
        const float unreachable = std::max(allowed, 0.0F) + 0.05F * body.leg_length;
        if (needed_drop(body, rest_pose(body.rig), leg, still) >= unreachable) continue;
        Girdle& girdle = leg.pair == 0 ? girdles.front() : girdles.back();
        girdle.legs.push_back(&leg);
        girdle.position = body.rig.position(leg.upper).z;
    }
    const bool apart = girdles.front().position - girdles.back().position > 0.4F * body.leg_length;
    if (rocks && (!apart || girdles.front().legs.empty() || girdles.back().legs.empty())) {
        std::ranges::copy(girdles.back().legs, std::back_inserter(girdles.front().legs));
        girdles.pop_back();
    }
    return girdles;
}

/// A walker vaults over each leg in turn, so its hips follow the smooth wave that just covers what is needed.
void smooth_drops(std::vector<float>& drops, bool vaults, float allowed) {
    const std::size_t frames = drops.size();
    float even = 0, odd = 0, base = -Box::far;
    for (std::size_t k = 0; vaults && k < frames; ++k) {
        even += 2 * drops[k] * cos_cycle(2 * phase_of(k, frames)) / static_cast<float>(frames);
        odd += 2 * drops[k] * sin_cycle(2 * phase_of(k, frames)) / static_cast<float>(frames);
    }
    const auto wave = [&](std::size_t k) {
        return even * cos_cycle(2 * phase_of(k, frames)) + odd * sin_cycle(2 * phase_of(k, frames));
    };
    for (std::size_t k = 0; k < frames; ++k) base = std::max(base, drops[k] - wave(k));
    base = std::min(base, allowed + std::hypot(even, odd) * -0.5F);
    for (std::size_t k = 0; k < frames; ++k) drops[k] = base + wave(k);
}

/// Sets the girdles' drops, and returns the scale of the longest strides for which none sinks further than `allowed`.
float fit_strides(const NormalizedRig& body, const LegMotion& leg_motion, const std::vector<Pose>& trunks,
                  float allowed, std::vector<Girdle>& girdles) {
    constexpr float shrink = 0.92F, least_scale = 0.5F;
    const std::size_t frames = trunks.size();
    float scale = 1;
    for (;; scale *= shrink) {
        float deepest = -Box::far;
        for (Girdle& girdle : girdles) {
            girdle.drops.assign(frames, std::min(leg_motion.crouch * body.leg_length, allowed));
            for (std::size_t k = 0; k < frames; ++k) {
                for (const Leg* leg : girdle.legs) {
                    const Step step = leg_motion.step(*leg, phase_of(k, frames), scale);
                    girdle.drops[k] = std::max(girdle.drops[k], needed_drop(body, trunks[k], *leg, step));
                }
                deepest = std::max(deepest, girdle.drops[k]);
            }
        }
        if (deepest <= allowed || leg_motion.travel == 0 || scale * shrink < least_scale) break;
    }
    for (Girdle& girdle : girdles) {
        if (leg_motion.steady) {
            smooth_drops(girdle.drops, leg_motion.grounded && leg_motion.travel > 0, allowed);
        } else {
            for (float& drop : girdle.drops) drop = std::min(drop, allowed);
        }
    }
    return scale;
}

void lower_girdles(const NormalizedRig& body, Pose& pose, std::span<const Girdle> girdles, std::size_t frame) {
    constexpr float steepest = 0.07F;  // A slope.
    const Girdle &front = girdles.front(), &back = girdles.back();
    const float span = front.position - back.position;
    const float front_drop = std::max(front.drops[frame], back.drops[frame] - steepest * span);
    const float back_drop = std::max(back.drops[frame], front.drops[frame] - steepest * span);
    if (span > 0) {
        const Quat pitch = rotation_about({1, 0, 0}, std::atan2(front_drop - back_drop, span));
        rotate_body(body, pose, pitch, posed_joint(body.rig, pose, back.legs.front()->upper));
    }
    pose.translation.y -= back_drop;
}

/// These are swung up where they would touch the floor, so they do not limit how far the hips sink.
constexpr BodyParts liftable_parts{BodyPart::tail, BodyPart::neck, BodyPart::wing, BodyPart::hindwing};

std::vector<SkinPoint> belly_skin(const NormalizedRig& body, std::span<const Appendage> liftable) {
    std::vector<SkinPoint> skin = body.trunk_skin;
    for (const Appendage& appendage : liftable) {
        std::erase_if(skin, [&](const SkinPoint& point) { return body.rig.carries(appendage.joint, point.joints[0]); });
    }
    return skin;
}

/// Lifts a tail or a neck that would drag.
void lift_chain(const NormalizedRig& body, std::vector<Pose>& poses, const std::vector<int>& chain, float clearance) {
    constexpr int most_lifts = 12;
    const Rig& rig = body.rig;
    if (chain.empty()) return;
    const std::vector<SkinPoint> skin = skin_below(body, chain[std::min<std::size_t>(1, chain.size() - 1)]);
    // A tail goes up backward, even if it was modelled curled under the body.
    const bool is_tail = rig.role(chain[0]).is(BodyPart::tail);
    const Vec3 span = normalized(span_of(rig, chain));
    const Vec3 axis = normalized(cross(span - rig.forward * (is_tail ? 0.8F : 0), rig.up));
    const auto drags = [&](const Pose& pose) {
        return lowest_height(skin, skinning_matrices_of(rig, pose)) < clearance;
    };
    for (int lift = 0; lift < most_lifts && std::ranges::any_of(poses, drags); ++lift) {
        for (Pose& pose : poses) pose.rotations[chain[0]] = rotation_about(axis, radians(4)) * pose.rotations[chain[0]];
    }
}

}  // namespace

PoseSequence animate_legs(const NormalizedRig& body, const Timing& timing, const LegMotion& leg_motion) {
    constexpr float belly_gap = 0.008F;
    PoseSequence loop = open_loop(standing_pose(body), timing, leg_motion.seconds, leg_motion.trunk);
    follow_through(body, loop, {BodyPart::tail, BodyPart::ear, BodyPart::antenna, BodyPart::trunk});

    // A body that was modelled with its feet off the floor first comes down to it.
    float lowest_sole = body.legs.empty() ? 0 : Box::far;
    for (const Leg& leg : body.legs) lowest_sole = std::min(lowest_sole, leg.heel.y);
    float allowed = leg_motion.most_crouch * body.leg_length + lowest_sole;
    const bool travels = leg_motion.travel > 0;
    for (const BodyPart part : {BodyPart::tail, BodyPart::neck}) {
        if (travels) lift_chain(body, loop.poses, body.rig.chain(part), allowed + 2 * belly_gap);
    }
    const std::vector<Appendage> dragging = appendages_of(body, liftable_parts);
    const std::vector<SkinPoint> underside = belly_skin(body, dragging);
    float belly = Box::far;
    for (const Pose& pose : loop.poses) {
        belly = std::min(belly, lowest_height(underside, skinning_matrices_of(body.rig, pose)));
    }
    allowed = std::min(allowed, travels ? belly - belly_gap : std::max(belly, 0.0F));

    std::vector<Girdle> girdles = girdles_of(body, leg_motion, allowed);
    const float scale = fit_strides(body, leg_motion, loop.poses, allowed, girdles);
    for (std::size_t k = 0; k < loop.poses.size(); ++k) {
        Pose& pose = loop.poses[k];
        lower_girdles(body, pose, girdles, k);
        for (const Appendage& appendage : dragging) lay_on_floor(body, pose, appendage, 0, travels ? belly_gap : 0);
        for (const Leg& leg : body.legs) {
            const Step step = leg_motion.step(leg, phase_of(k, loop.poses.size()), scale);
            swing_scapula(body, pose, leg, step);
            place_foot(body, pose, leg, step);
        }
    }
    keep_to_floor(body, loop, leg_motion.grounded);
    close_loop(loop, leg_motion.travel * scale);
    return loop;
}

void set_gait(const NormalizedRig& body, const Gait& gait, LegMotion& leg_motion) {
    const float size = body.leg_length;
    leg_motion.travel = gait.stride * size / gait.duty;
    leg_motion.grounded = gait.duty >= 0.5F;
    leg_motion.step = [gait, size](const Leg& leg, float phase, float scale) {
        constexpr float flat_from = 0.2F, flat_until = 0.55F;  // Of the stance.
        const float since = phase - gait.lands(leg), cycle = since - std::floor(since);
        Step step{.offset = leg.stance_offset};
        float ahead = 0;  // In strides.
        if (cycle < gait.duty) {
            const float t = cycle / gait.duty;
            const float landing = std::max(0.0F, 1 - t / flat_from);
            const float leaving = std::max(0.0F, (t - flat_until) / (1 - flat_until));
            ahead = 0.5F - t;
            step.pitch = gait.toe_off * leaving * leaving - gait.heel_strike * landing * landing;
        } else {
            // Hermite's curve, which leaves and meets the floor at about the floor's own speed.
            const float t = (cycle - gait.duty) / (1 - gait.duty), slope = std::min((1 - gait.duty) / gait.duty, 1.2F);
            ahead = smoothstep(t, 0, 1) - 0.5F - slope * t * (1 - t) * (1 - 2 * t);
            step.air = std::max(1e-3F, std::sin(pi * std::pow(t, 0.75F)));
            step.offset.y = gait.lift * size * std::sin(pi * std::pow(t, 0.85F));
            step.pitch = ease_keys(t, {{0, gait.toe_off}, {0.2F, 1.25F * gait.toe_off}, {0.95F, -gait.heel_strike}});
        }
        step.pitch *= scale;
        step.offset.z += (ahead * gait.stride - gait.trail) * size * scale;
        return step;
    };
}

float alternating(const Leg& leg) {
    return (leg.pair + (leg.side > 0 ? 0 : 1)) % 2 == 0 ? 0 : 0.5F;
}

StepAtPhase standing_steps(const NormalizedRig& body) {
    constexpr float narrowing = 0.75F;  // Of a walker's, whose feet are closer together.
    if (form_of(body) == Form::upright) {
        return [](const Leg& leg, float, float) {
            return Step{{narrowing * leg.stance_offset.x, 0, leg.stance_offset.z}};
        };
    }
    float lowest_sole = Box::far;
    for (const Leg& leg : body.legs) lowest_sole = std::min(lowest_sole, leg.heel.y);
    return [lowest_sole](const Leg& leg, float, float) { return Step{{0, leg.heel.y - lowest_sole, 0}}; };
}

float squat_depth(const NormalizedRig& body) {
    constexpr float deepest = 0.22F, of_clearance = 0.6F;  // Leg lengths, and a share.
    const std::vector<Affine> matrices = skinning_matrices_of(body.rig, standing_pose(body));
    const float clearance = lowest_height(belly_skin(body, appendages_of(body, liftable_parts)), matrices);
    return std::clamp(of_clearance * clearance, 0.0F, deepest * body.leg_length);
}

PoseSequence animate_gesture(const NormalizedRig& body, const Timing& timing, float seconds, const PoseAtPhase& trunk) {
    return animate_legs(body, timing,
                        {.seconds = seconds,
                         .trunk = trunk,
                         .step = standing_steps(body),
                         .crouch = 0.004F,
                         .most_crouch = 0.2F,
                         .steady = false});
}

Pose planted_pose(const NormalizedRig& body) {
    return animate_gesture(body, {}, 0, [](Pose&, float) {}).poses.front();
}

}  // namespace sinew::animation
