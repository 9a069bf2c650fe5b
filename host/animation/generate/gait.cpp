#include "animation/generate/gait.hpp"

#include <algorithm>
#include <cmath>

#include "core/box.hpp"

namespace sinew::motion {
namespace {

/// What a step asks of a leg's joints, in the world.
struct Footing {
    Vec3 ankle;
    Quat foot, toe;
};

/// How far the leg has swung back from rest, in degrees.
float leg_swing(const Actor& actor, const Leg& leg, const Step& step) {
    const Vec3 down = lerp(leg.heel, leg.tip, 0.5F) - actor.rig.position(leg.upper);
    const float height = std::max(-down.y, 0.5F * leg.reach);
    return (std::atan2(down.z, height) - std::atan2(down.z + step.place.z, height)) / radians(1);
}

Footing footing_of(const Actor& actor, const Leg& leg, const Step& step) {
    const Vec3 move = step.place - Vec3{0, leg.heel.y, 0};
    if (leg.foot < 0) return {leg.ankle.point + move};
    float foot = step.pitch, toe = step.pitch < 0 ? step.pitch : step.pitch * step.air;
    if (leg.on_toes) {
        // A foreleg folds at the wrist as it swings; a hock only flexes.
        const bool foreleg = actor.rig.plan == Plan::quadruped && leg.pair == 0;
        const float fold = foreleg ? 60 : 10;
        foot = 0.8F * leg_swing(actor, leg, step) + 0.4F * std::max(step.pitch, 0.0F) + fold * step.air;
        toe = step.air * (foot + 25);
    }
    if (leg.toe < 0) toe = foot;
    const Affine sole = Affine{.origin = move} * pivoted(tilt({0, step.yaw, 0}), leg.ankle.point) *
                        pivoted(tilt({toe, 0, 0}), toe < 0 ? leg.heel : leg.tip);
    const Vec3 ball = actor.rig.position(leg.toe < 0 ? leg.foot : leg.toe);
    const Vec3 ankle = map_point(sole * pivoted(tilt({foot - toe, 0, 0}), ball), leg.ankle.point);
    return {ankle, tilt({foot, step.yaw, 0}), tilt({toe, step.yaw, 0})};
}

void reach_footing(const Rig& rig, Pose& pose, const Leg& leg, const Footing& footing, float yaw) {
    const Vec3 hip = posed_joint(rig, pose, leg.upper);
    const Vec3 from = leg.ankle.point - rig.position(leg.upper), to = footing.ankle - hip;
    // A sprawled leg rows about the vertical, and so keeps its knee up.
    const float sprawl = leg.foot < 0 ? smoothstep(std::hypot(from.x, from.z) / leg.reach, 0.2F, 0.5F) : 0;
    const float rowing = std::atan2(cross(from, to).y, from.x * to.x + from.z * to.z) / radians(1);
    set_world_turn(rig, pose, leg.upper, tilt({0, std::lerp(yaw, rowing, sprawl), 0}));
    if (leg.lower < 0) {
        const Vec3 end = posed_point(rig, pose, leg.upper, leg.ankle.point);
        add_world_turn(rig, pose, leg.upper, rotation_between(end - hip, to));
        return;
    }
    reach_with_two_bones(rig, pose, leg.upper, leg.lower, leg.ankle, footing.ankle);
    if (leg.foot >= 0) set_world_turn(rig, pose, leg.foot, footing.foot);
    if (leg.toe >= 0) set_world_turn(rig, pose, leg.toe, footing.toe);
}

/// The skin decides: the ankle goes up or down until the sole is at the step's height.
void place_foot(const Actor& actor, Pose& pose, const Leg& leg, const Step& step) {
    constexpr int rounds = 3;
    Footing footing = footing_of(actor, leg, step);
    for (int round = 1;; ++round) {
        reach_footing(actor.rig, pose, leg, footing, step.yaw);
        if (round == rounds) return;
        const float miss = step.place.y - lowest_height(leg.skin, joint_motions(actor.rig, pose));
        footing.ankle.y += std::clamp(miss, -0.1F * leg.reach, 0.15F * leg.reach);
    }
}

void swing_blade(const Actor& actor, Pose& pose, const Leg& leg, const Step& step) {
    nudge(pose, leg.blade, {0.5F * leg_swing(actor, leg, step), 0, 0});
}

/// How far the hips must sink for the leg to reach its step.
float needed_drop(const Actor& actor, Pose pose, const Leg& leg, const Step& step) {
    constexpr float straightest = 0.99F;  // A knee snaps if it locks.
    if (leg.lower < 0 || step.air > 0) return -1;
    swing_blade(actor, pose, leg, step);
    const Vec3 down = footing_of(actor, leg, step).ankle - posed_joint(actor.rig, pose, leg.upper);
    const float reach = straightest * leg.reach, spare = reach * reach - down.x * down.x - down.z * down.z;
    return -down.y - std::copysign(std::sqrt(std::abs(spare)), spare);
}

struct Carriage {
    float scale = 1;
    std::vector<float> drops;  ///< For each frame.
};

float phase_of(std::size_t frame, std::size_t frames) {
    return static_cast<float>(frame) / static_cast<float>(frames);
}

/// The longest strides for which the hips sink no further than `allowed`.
Carriage fit_carriage(const Actor& actor, const Footwork& footwork, const std::vector<Pose>& trunks, float allowed) {
    constexpr float shrink = 0.92F, least_scale = 0.5F;
    const std::size_t frames = trunks.size();
    // A leg that cannot reach the floor at all has no say.
    std::vector<const Leg*> standing;
    for (const Leg& leg : actor.legs) {
        const Step still{{leg.home.x, 0, leg.home.z}};
        const float hopeless = std::max(allowed, 0.0F) + 0.05F * actor.leg_length;
        if (needed_drop(actor, rest_pose(actor.rig), leg, still) < hopeless) standing.push_back(&leg);
    }
    Carriage carriage;
    for (;; carriage.scale *= shrink) {
        carriage.drops.assign(frames, std::min(footwork.crouch * actor.leg_length, allowed));
        for (std::size_t k = 0; k < frames; ++k) {
            for (const Leg* leg : standing) {
                const Step step = footwork.step(*leg, phase_of(k, frames), carriage.scale);
                carriage.drops[k] = std::max(carriage.drops[k], needed_drop(actor, trunks[k], *leg, step));
            }
        }
        if (std::ranges::max(carriage.drops) <= allowed || carriage.scale * shrink < least_scale) break;
    }
    // A walker vaults over each leg in turn, so its hips follow the smooth wave that just covers what is needed.
    float even = 0, odd = 0, base = -Box::far;
    for (std::size_t k = 0; footwork.grounded && footwork.travel > 0 && k < frames; ++k) {
        even += 2 * carriage.drops[k] * crest(2 * phase_of(k, frames)) / static_cast<float>(frames);
        odd += 2 * carriage.drops[k] * rise(2 * phase_of(k, frames)) / static_cast<float>(frames);
    }
    const auto wave = [&](std::size_t k) {
        return even * crest(2 * phase_of(k, frames)) + odd * rise(2 * phase_of(k, frames));
    };
    for (std::size_t k = 0; k < frames; ++k) base = std::max(base, carriage.drops[k] - wave(k));
    base = std::min(base, allowed + std::hypot(even, odd) * -0.5F);
    for (std::size_t k = 0; k < frames; ++k) carriage.drops[k] = base + wave(k);
    return carriage;
}

/// Lifts a tail or a neck that would drag.
void carry_chain(const Actor& actor, std::vector<Pose>& poses, const std::vector<int>& chain, float clearance) {
    constexpr int most_lifts = 12;
    const Rig& rig = actor.rig;
    if (chain.empty()) return;
    const std::vector<SkinPoint> skin = skin_below(actor, chain[std::min<std::size_t>(1, chain.size() - 1)]);
    const Vec3 axis = normalized(cross(span_of(rig, chain) - rig.forward * 0.02F, rig.up));
    const auto drags = [&](const Pose& pose) { return lowest_height(skin, joint_motions(rig, pose)) < clearance; };
    for (int lift = 0; lift < most_lifts && std::ranges::any_of(poses, drags); ++lift) {
        for (Pose& pose : poses) pose.turns[chain[0]] = rotation_about(axis, radians(4)) * pose.turns[chain[0]];
    }
}

}  // namespace

Performance perform(const Actor& actor, const Tempo& tempo, const Footwork& footwork) {
    constexpr float belly_gap = 0.008F;
    Performance loop = open_loop(actor, tempo, footwork.seconds, footwork.trunk);
    follow_through(actor, loop, {BodyPart::tail, BodyPart::ear, BodyPart::antenna, BodyPart::trunk, BodyPart::chain});

    // A body that was modelled with its feet off the floor first comes down to it.
    float lowest_sole = actor.legs.empty() ? 0 : Box::far;
    for (const Leg& leg : actor.legs) lowest_sole = std::min(lowest_sole, leg.heel.y);
    float allowed = footwork.most_crouch * actor.leg_length + lowest_sole;
    const bool travels = footwork.travel > 0;
    for (const BodyPart part : {BodyPart::tail, BodyPart::neck}) {
        if (travels) carry_chain(actor, loop.poses, actor.rig.chain(part), allowed + 2 * belly_gap);
    }
    float belly = Box::far;
    for (const Pose& pose : loop.poses) {
        belly = std::min(belly, lowest_height(actor.trunk_skin, joint_motions(actor.rig, pose)));
    }
    allowed = std::min(allowed, travels ? belly - belly_gap : std::max(belly, 0.0F));

    const Carriage carriage = fit_carriage(actor, footwork, loop.poses, allowed);
    for (std::size_t k = 0; k < loop.poses.size(); ++k) {
        Pose& pose = loop.poses[k];
        pose.shift.y -= carriage.drops[k];
        for (const Leg& leg : actor.legs) {
            const Step step = footwork.step(leg, phase_of(k, loop.poses.size()), carriage.scale);
            swing_blade(actor, pose, leg, step);
            place_foot(actor, pose, leg, step);
        }
    }
    keep_to_floor(actor, loop, footwork.grounded);
    close_loop(loop, footwork.travel * carriage.scale);
    return loop;
}

void set_gait(const Actor& actor, const Gait& gait, Footwork& footwork) {
    const float size = actor.leg_length;
    footwork.travel = gait.stride * size / gait.duty;
    footwork.grounded = gait.duty >= 0.5F;
    footwork.step = [gait, size](const Leg& leg, float phase, float scale) {
        constexpr float flat_from = 0.2F, flat_until = 0.55F;  // Of the stance.
        const float since = phase - gait.lands(leg), cycle = since - std::floor(since);
        Step step{.place = leg.home};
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
            step.place.y = gait.lift * size * std::sin(pi * std::pow(t, 0.85F));
            step.pitch = keyed(t, {{0, gait.toe_off}, {0.2F, 1.25F * gait.toe_off}, {0.95F, -gait.heel_strike}});
        }
        step.pitch *= scale;
        step.place.z += (ahead * gait.stride - gait.trail) * size * scale;
        return step;
    };
}

Step standing_step(const Leg& leg, float /*phase*/, float /*scale*/) {
    return {{0, leg.heel.y, 0}};
}

}  // namespace sinew::motion
