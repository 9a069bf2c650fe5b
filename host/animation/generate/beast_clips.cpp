// Footfall orders follow Hildebrand, "The quadrupedal gaits of vertebrates" (1989).
#include <algorithm>
#include <cmath>

#include "animation/generate/clip_makers.hpp"
#include "animation/generate/gait.hpp"

namespace sinew::motion {
namespace {

/// The phases at which the left fore, right fore, left hind and right hind feet land.
std::function<float(const Leg&)> footfalls(std::array<float, 4> phases) {
    return [phases](const Leg& leg) { return phases[(leg.pair == 0 ? 0 : 2) + (leg.side > 0 ? 0 : 1)]; };
}

/// Neighbours, along the body and across it, step in turn. Six legs make two tripods.
float alternating(const Leg& leg) {
    return (leg.pair + (leg.side > 0 ? 0 : 1)) % 2 == 0 ? 0 : 0.5F;
}

/// Swings the chains of these parts about their own hinges, each a little out of step with the last.
void stir(const Rig& rig, Pose& pose, BodyParts parts, float degrees, float phase) {
    for (const SidedChain& chain : chains_of(rig, parts)) {
        const auto count = static_cast<float>(chain.joints.size());
        float own = phase + 0.37F * static_cast<float>(chain.pair) + 0.1F * chain.side;
        for (const int joint : chain.joints) {
            const float angle = radians(degrees) * rise(own) / count;
            pose.turns[joint] = rotation_about(rig.axes[joint].hinge, angle) * pose.turns[joint];
            own -= 0.4F / count;
        }
    }
}

/// Each arm sweeps back along the floor, and curls up to come forward.
void crawl(const Rig& rig, Pose& pose, float phase) {
    for (const SidedChain& arm : chains_of(rig, {BodyPart::tentacle})) {
        const Vec3 out = span_of(rig, arm.joints), lifting = normalized(cross(out, rig.up));
        const auto count = static_cast<float>(arm.joints.size());
        const float own = phase + (arm.pair % 2 == 0 ? 0 : 0.5F) + 0.04F * static_cast<float>(arm.pair);
        ripple(pose, arm.joints, {0, out.x < 0 ? -60.0F : 60.0F, 0}, own, 0.6F);
        for (std::size_t k = 0; k < arm.joints.size(); ++k) {
            const float lift = 0.5F - 0.5F * crest(own - 0.3F * static_cast<float>(k) / count);
            Quat& turn = pose.turns[arm.joints[k]];
            turn = rotation_about(lifting, radians(40) * lift * lift / count) * turn;
        }
    }
}

/// A body with no legs rocks along.
void waddle(const Actor& actor, Pose& pose, float phase) {
    if (!actor.legs.empty() || actor.rig.find({BodyPart::tentacle, 0, 1, 1}) >= 0) return;
    nudge(pose, actor.hips, {0, 12 * crest(phase), 8 * rise(phase)});
    stir(actor.rig, pose, {BodyPart::limb}, 30, phase);
}

/// Wings that were modelled spread are swept back along the body.
void fold_wings(const Rig& rig, Pose& pose) {
    for (const SidedChain& wing : chains_of(rig, {BodyPart::wing})) {
        const Vec3 span = normalized(span_of(rig, wing.joints));
        const float spread = smoothstep(std::hypot(span.x, std::max(span.y, 0.0F)), 0.5F, 0.8F);
        const Quat level = rotation_between(span, {wing.side, 0, 0});
        const Quat folded = tilt({0, wing.side * 72, 0}) * tilt({55, 0, 0}) * level;
        pose.turns[wing.joints.front()] = mixed_turn({}, folded, spread);
    }
}

}  // namespace

Performance beast_idle(const Actor& actor, const Tempo& tempo) {
    const Rig& rig = actor.rig;
    const auto trunk = [&](Pose& pose, float t) {
        pose.shift = Vec3{0.012F * rise(t), 0.006F * (rise(2 * t) - 1), 0.01F * crest(t)} * actor.leg_length;
        nudge(pose, actor.hips, {0, (actor.legs.empty() ? 3 : 0.7F) * rise(t), 0});
        curve(pose, rig.chain(BodyPart::spine), {0.8F * rise(2 * t), 0, 0});
        steady_head(actor, pose, {3 * rise(2 * t - 0.2F), 13 * rise(t - 0.1F), 0});
        ripple(pose, rig.chain(BodyPart::tail), {0, rig.plan == Plan::quadruped ? 24.0F : 8.0F, 0}, 2 * t);
        stir(rig, pose,
             {BodyPart::ear, BodyPart::antenna, BodyPart::claw, BodyPart::trunk, BodyPart::tentacle, BodyPart::limb,
              BodyPart::branch},
             10, 2 * t);
        stir(rig, pose, {BodyPart::wing, BodyPart::hindwing}, 4, 2 * t);
    };
    return perform(actor, tempo, {.seconds = 4, .trunk = trunk, .step = standing_step, .crouch = 0.004F});
}

Performance quadruped_walk(const Actor& actor, const Tempo& tempo) {
    Footwork footwork{.seconds = 1.1F, .most_crouch = 0.09F};
    footwork.trunk = [&](Pose& pose, float t) {
        pose.shift.x = 0.015F * actor.leg_length * rise(t - 0.15F);
        nudge(pose, actor.hips, {0, -3 * crest(t), 2 * rise(t)});
        curve(pose, actor.rig.chain(BodyPart::spine),
              {0, 3 * crest(t) - 2.5F * rise(t), -2 * rise(t) - 1.5F * crest(t)});
        steady_head(actor, pose, {3 + 3 * crest(2 * t - 0.8F), 2 * rise(t), 0});
        ripple(pose, actor.rig.chain(BodyPart::tail), {0, 30, 0}, t);
        waddle(actor, pose, t);
    };
    set_gait(actor, {.duty = 0.66F, .stride = 0.72F, .lift = 0.11F, .lands = footfalls({0.25F, 0.75F, 0, 0.5F})},
             footwork);
    return perform(actor, tempo, footwork);
}

Performance quadruped_trot(const Actor& actor, const Tempo& tempo) {
    Footwork footwork{.seconds = 0.66F, .crouch = 0.04F, .most_crouch = 0.11F};
    footwork.trunk = [&](Pose& pose, float t) {
        pose.shift.y = -0.022F * actor.leg_length * crest(2 * (t - 0.22F));
        nudge(pose, actor.hips, {0, -2.5F * crest(t), 2 * rise(t)});
        curve(pose, actor.rig.chain(BodyPart::spine), {0, 5 * crest(t), -4 * rise(t)});
        steady_head(actor, pose, {2 * crest(2 * t - 0.6F), 0, 0});
        ripple(pose, actor.rig.chain(BodyPart::tail), {0, 20, 0}, t);
        waddle(actor, pose, t);
    };
    set_gait(actor, {.duty = 0.44F, .stride = 0.74F, .lift = 0.18F, .lands = footfalls({0.5F, 0, 0, 0.5F})}, footwork);
    return perform(actor, tempo, footwork);
}

Performance quadruped_run(const Actor& actor, const Tempo& tempo) {
    // A long body on short legs cannot rock as far as a horse's.
    float shortest = 1, front = -1, back = 1;
    for (const Leg& leg : actor.legs) {
        const Vec3 hip = actor.rig.position(leg.upper);
        shortest = std::min(shortest, hip.y - leg.heel.y);
        front = std::max(front, hip.z);
        back = std::min(back, hip.z);
    }
    const float rocking = front > back ? std::clamp(shortest / (front - back), 0.3F, 1.0F) : 1;
    Footwork footwork{.seconds = 0.53F, .crouch = 0.06F, .most_crouch = 0.17F};
    footwork.trunk = [&](Pose& pose, float t) {
        // The back is rounded as the hind feet land, and stretched as the forefeet reach out.
        const float gathered = rocking * crest(t + 0.06F), rearing = rocking * rise(t + 0.02F);
        pose.shift.y = -0.04F * actor.leg_length * rise(t + 0.08F);
        nudge(pose, actor.hips, {-11 * gathered - 5 * rearing, 0, 0});
        curve(pose, actor.rig.chain(BodyPart::spine), {20 * gathered, 0, 0});
        steady_head(actor, pose, {6 - 4 * rearing, 0, 0});
        ripple(pose, actor.rig.chain(BodyPart::tail), {22, 0, 0}, t);
        waddle(actor, pose, t);
    };
    set_gait(
        actor,
        {.duty = 0.28F, .stride = 0.85F, .lift = 0.24F, .toe_off = 40, .lands = footfalls({0.44F, 0.55F, 0, 0.1F})},
        footwork);
    return perform(actor, tempo, footwork);
}

Performance arthropod_walk(const Actor& actor, const Tempo& tempo) {
    const Rig& rig = actor.rig;
    Footwork footwork{.seconds = actor.legs.empty() ? 1.8F : 0.8F, .most_crouch = 0.12F};
    footwork.trunk = [&](Pose& pose, float t) {
        pose.shift.x = 0.01F * actor.leg_length * rise(t);
        nudge(pose, actor.hips, {0, 2 * crest(t), rise(t)});
        steady_head(actor, pose, {0, 3 * rise(t), 0});
        ripple(pose, rig.chain(BodyPart::tail), {0, 9, 0}, t);
        stir(rig, pose, {BodyPart::antenna, BodyPart::claw, BodyPart::wing, BodyPart::hindwing}, 14, t);
        crawl(rig, pose, t);
        waddle(actor, pose, t);
    };
    // With eight legs, each set ripples from back to front.
    const float ripples = actor.legs.size() > 6 ? 0.04F : 0;
    const auto lands = [=](const Leg& leg) { return alternating(leg) - ripples * static_cast<float>(leg.pair); };
    set_gait(actor, {.duty = 0.56F + ripples, .stride = 0.46F, .lift = 0.13F, .lands = lands}, footwork);
    return perform(actor, tempo, footwork);
}

Performance bird_walk(const Actor& actor, const Tempo& tempo) {
    Footwork footwork{.seconds = 0.87F, .most_crouch = 0.12F};
    footwork.trunk = [&](Pose& pose, float t) {
        pose.shift.x = 0.05F * actor.leg_length * rise(t - 0.05F);
        nudge(pose, actor.hips, {2 * crest(2 * t), -6 * crest(t), 4 * rise(t)});
        fold_wings(actor.rig, pose);
        // The head darts forward at each step, and stays level.
        const int head = actor.rig.find(BodyPart::head);
        curve(pose, actor.rig.chain(BodyPart::neck), {4 + 14 * rise(2 * t), 5 * crest(t), 0});
        if (head >= 0) set_world_turn(actor.rig, pose, head, {});
        ripple(pose, actor.rig.chain(BodyPart::tail), {0, 16, 0}, t);
        waddle(actor, pose, t);
    };
    set_gait(actor, {.duty = 0.6F, .stride = 0.8F, .lift = 0.2F, .toe_off = 30, .lands = alternating}, footwork);
    return perform(actor, tempo, footwork);
}

}  // namespace sinew::motion
