// Flying and gliding, and the clips that join them to the ground.
#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/floor_contact.hpp"
#include "animation/generate/gait.hpp"
#include "animation/generate/standing_pose.hpp"

namespace sinew::animation {
namespace {

/// Degrees by which a body that was modelled standing leans into its flight.
float flight_lean(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    const int head = rig.find(BodyPart::head);
    if (head < 0 || form_of(body) == Form::four_legs) return 0;
    const Vec3 trunk = rig.position(head) - rig.position(body.hips);
    return std::clamp(std::atan2(trunk.y, trunk.z) / radians(1) - 25, 0.0F, 40.0F);
}

/// The wings are at the top at phase 0. `effort` is 1 for a full beat, and 0 holds them out. A `stiff` wing is one
/// plate.
void beat_wing(const Rig& rig, Pose& pose, const SidedChain& wing, float t, float effort, float lean, bool stiff) {
    const Vec3 span = normalized(span_of(rig, wing.joints));
    const Vec3 out{wing.side * std::max(std::abs(span.x), 0.8F), 0, std::max(span.z, -0.4F)};
    // A wing that was modelled folded shares its skin with the flank, so it only flutters.
    const float freedom = 0.55F + 0.45F * smoothstep(std::hypot(span.x, span.y), 0.4F, 0.7F);
    const Quat spread = euler_rotation({0.3F * lean, 0, 0}) * mix_rotations({}, rotation_between(span, out), freedom);
    for (std::size_t k = 0; k < wing.joints.size(); ++k) {
        // The hand lags behind the arm, leads with its edge going down, and is drawn back going up.
        const float far = stiff ? 0 : static_cast<float>(k) / static_cast<float>(wing.joints.size());
        const float flap = (stiff ? 20.0F : 8.0F) + effort * freedom * (38 + 22 * far) * cos_cycle(t - 0.16F * far);
        const float sweep = effort * (far * 24 * (0.5F - 0.5F * sin_cycle(t)) - 6 * sin_cycle(t));
        const Quat beat = euler_rotation({0, 0, wing.side * flap}) *
                          euler_rotation({effort * (5 + 10 * far) * sin_cycle(t), wing.side * sweep, 0});
        set_world_rotation(rig, pose, wing.joints[k], beat * spread);
    }
}

void tuck_legs(const NormalizedRig& body, Pose& pose, float t) {
    const Rig& rig = body.rig;
    const Form form = form_of(body);
    for (const Leg& leg : body.legs) {
        const Vec3 down = leg.ankle.point - rig.position(leg.upper);
        const float hanging = std::atan2(-down.z, -down.y) / radians(1);
        const float trailing = form == Form::many_legs ? 25 : std::clamp(65 - hanging, 0.0F, 75.0F);
        const float tuck = trailing + 4 * sin_cycle(t - 0.3F);
        set_world_rotation(rig, pose, leg.upper, euler_rotation({tuck, 0, 0}));
        // A foreleg folds under the chest.
        if (form == Form::four_legs && leg.pair == 0) rotate_joint(pose, leg.lower, {-1.2F * tuck, 0, 0});
        rotate_joint(pose, leg.foot, {0.5F * tuck, 0, 0});
        rotate_joint(pose, leg.toe, {0.5F * tuck, 0, 0});
    }
}

/// One beat, still open.
PoseSequence wing_beat(const NormalizedRig& body, const Timing& timing, bool gliding) {
    const Rig& rig = body.rig;
    std::vector<SidedChain> wings = chains_of(rig, {BodyPart::wing, BodyPart::hindwing});
    if (wings.empty()) wings = chains_of(rig, {BodyPart::limb});
    const bool insect = form_of(body) == Form::many_legs;
    const float lean = flight_lean(body), effort = gliding ? 0.08F : 1, seconds = insect ? 0.27F : 0.8F;
    const float heave = insect && !gliding ? 0.25F : 1;
    PoseSequence loop = open_loop(standing_pose(body), timing, gliding ? 3 : seconds, [&](Pose& pose, float t) {
        // The downstroke lifts the body. A glider rocks from wing to wing.
        pose.translation.y += 0.03F * heave * (1 - cos_cycle(t - 0.08F));
        const float nod = (wings.empty() && !gliding ? 14.0F : 3.0F) * heave * sin_cycle(t + 0.5F);
        rotate_joint(pose, body.hips, {lean + nod, 0, 0});
        steady_head(body, pose, {0.2F * lean, 0, 0});
        wave_chain(pose, rig.chain(BodyPart::tail), {12 * heave, 0, 0}, t);
        for (const SidedChain& wing : wings) beat_wing(rig, pose, wing, t, effort, lean, insect);
        tuck_legs(body, pose, t);
        if (gliding) rotate_body(body, pose, euler_rotation({0, 0, 6 * sin_cycle(t)}), rig.position(body.hips));
    });
    follow_through(body, loop, {BodyPart::tail, BodyPart::feather, BodyPart::ear});
    return loop;
}

/// The beat, at the height at which its wings and legs clear the floor.
PoseSequence flapping(const NormalizedRig& body, const Timing& timing) {
    constexpr float clearance = 0.1F;  // Body lengths.
    PoseSequence loop = wing_beat(body, timing, false);
    hover_above_floor(body, loop, clearance);
    return loop;
}

constexpr float flight_speed = 3;  // Body lengths a second.

/// Blends a squat on the ground with wing beats. Taking off, it ends on the first frame of "fly"; landing, it starts
/// there.
PoseSequence ground_transition(const NormalizedRig& body, const Timing& timing, bool landing) {
    constexpr float seconds = 1.6F;
    const auto airward = [landing](float t) { return landing ? 1 - t : t; };
    const float depth = squat_depth(body);
    PoseSequence sequence = animate_gesture(body, timing, seconds, [&](Pose& pose, float t) {
        const float squat = ease_keys(airward(t), {{0, 0}, {0.27F, 1}, {0.42F, 0}});
        pose.translation.y -= depth * squat;
        steady_head(body, pose, {6 * squat, 0, 0});
    });
    const std::vector<Pose> beat = flapping(body, timing).poses;
    const std::vector<Appendage> liftable = appendages_of(body, {BodyPart::wing, BodyPart::hindwing, BodyPart::tail});
    const std::size_t last = sequence.poses.size() - 1;
    for (std::size_t k = 0; k <= last; ++k) {
        const float t = airward(static_cast<float>(k) / static_cast<float>(last));
        const Pose& flying = beat[(landing ? k : k + last * (beat.size() - 1)) % beat.size()];
        const Pose standing = sequence.poses[k];
        Pose& pose = sequence.poses[k] = mix_poses(standing, flying, smoothstep(t, 0.4F, 0.9F));
        for (const SidedChain& wing : chains_of(body.rig, {BodyPart::wing, BodyPart::hindwing})) {
            for (const int joint : wing.joints) {
                pose.rotations[joint] =
                    mix_rotations(standing.rotations[joint], flying.rotations[joint], smoothstep(t, 0.02F, 0.35F));
            }
        }
        // It springs up, with its nose raised, and levels out.
        const float leap = ease_keys(t, {{0.33F, 0}, {0.62F, 1}, {1, 0}});
        rotate_body(body, pose, euler_rotation({-18 * leap, 0, 0}), posed_joint(body.rig, pose, body.hips));
        pose.translation.y += (0.3F * body.leg_length + 0.3F * std::max(flying.translation.y, 0.0F)) * leap;
        for (const Appendage& appendage : liftable) lay_on_floor(body, pose, appendage, 0);
        const float run = std::max(t - 0.35F, 0.0F) / 0.65F, distance = flight_speed * 0.65F * seconds / 2;
        sequence.path[k] = {0, 0, distance * (landing ? 1 - run * run : run * run)};
    }
    keep_to_floor(body, sequence, false);
    return sequence;
}

}  // namespace

PoseSequence winged_fly(const NormalizedRig& body, const Timing& timing) {
    PoseSequence loop = flapping(body, timing);
    close_loop(loop, flight_speed * loop.times.back() * timing.speed);
    return loop;
}

PoseSequence winged_glide(const NormalizedRig& body, const Timing& timing) {
    // It flies as high as when it flaps, so that a game can blend the two.
    PoseSequence loop = wing_beat(body, timing, true);
    const float lift = flapping(body, timing).poses.front().translation.y - loop.poses.front().translation.y;
    for (Pose& pose : loop.poses) pose.translation.y += lift;
    hover_above_floor(body, loop, 0);
    close_loop(loop, flight_speed * loop.times.back() * timing.speed);
    return loop;
}

PoseSequence winged_take_off(const NormalizedRig& body, const Timing& timing) {
    return ground_transition(body, timing, false);
}

PoseSequence winged_land(const NormalizedRig& body, const Timing& timing) {
    return ground_transition(body, timing, true);
}

}  // namespace sinew::animation
