// Dying: the body is laid out on the floor first, and the clip falls from standing into that pose.
#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/floor_contact.hpp"
#include "animation/generate/gait.hpp"
#include "animation/generate/upper_body.hpp"
#include "core/box.hpp"

namespace sinew::animation {
namespace {

/// A way to lie, as a rotation from standing. The one that leaves the trunk lowest, times its `penalty`, is taken.
struct Fall {
    Vec3 degrees;
    float penalty = 1;
};

/// Those that the standing pose has folded. They would prop up a body that lay on its side.
std::vector<SidedChain> folded_wings(const Rig& rig, const Pose& standing) {
    std::vector<SidedChain> wings = chains_of(rig, {BodyPart::wing});
    std::erase_if(
        wings, [&](const SidedChain& wing) { return angle_of(standing.rotations[wing.joints.front()]) < radians(45); });
    return wings;
}

std::vector<Fall> falls_of(Form form, bool winged) {
    // Just short of half a turn, so that the way round is certain.
    const Fall on_back{{0, 0, 175}}, on_left{{0, 0, -90}}, on_right{{0, 0, 90}, 1.05F};
    const Fall on_belly{{}, 1.7F}, on_face{{90, 0, 0}, 1.25F};
    if (winged) return {form == Form::upright ? on_face : on_belly};
    switch (form) {
        case Form::upright:
            return {{{-90, 0, 0}}, on_face, {on_left.degrees, 1.4F}};
        case Form::many_legs:
            return {on_back, on_belly};
        case Form::swimmer:
            return {on_left, {on_back.degrees, 1.6F}};
        default:
            return {on_left, on_right, on_belly};
    }
}

/// Bends each knee by `degrees`, and swings the thigh half as far the other way, so that the foot stays under the hip.
void buckle_legs(const NormalizedRig& body, Pose& pose, float degrees, float stagger = 0) {
    for (const Leg& leg : body.legs) {
        if (leg.lower < 0) continue;
        const float bend = radians(degrees + stagger * static_cast<float>(leg.side));
        for (const auto& [joint, factor] : {std::pair(leg.upper, -0.5F), std::pair(leg.lower, 1.0F)}) {
            pose.rotations[joint] = pose.rotations[joint] * rotation_about(body.rig.axes[joint].hinge, factor * bend);
        }
    }
}

/// Still upright, with the limbs as they will lie after this fall.
Pose limp_pose(const NormalizedRig& body, Pose pose, const Fall& fall) {
    const Rig& rig = body.rig;
    const Form form = form_of(body);
    if (form == Form::upright) {
        UpperBody(body).arms(pose,
                             [](float side) { return ArmPose{.outward = 32 + 10 * side, .elbow = 25, .twist = 70}; });
        rotate_joint(pose, rig.find(BodyPart::head), {0, 25, 0});
    }
    for (const SidedChain& wing : folded_wings(rig, pose)) {
        // Most of the way open, and in the plane of the back.
        Pose open = rest_pose(rig);
        open.rotations[wing.joints.front()] = euler_rotation({form == Form::upright ? -90.0F : 0.0F, 0, 0}) *
                                              euler_rotation({0, 25 * wing.side, 0}) *
                                              rotation_between(span_of(rig, wing.joints), {wing.side, 0, 0});
        for (const int joint : wing.joints) pose.rotations[joint] = open.rotations[joint];
    }
    if (fall.degrees == Vec3{} && form != Form::many_legs) {
        for (const Leg& leg : body.legs) {
            const bool fore = form == Form::four_legs && leg.pair == 0;
            const Vec3 down =
                posed_point(rig, pose, leg.ankle.joint, leg.ankle.point) - posed_joint(rig, pose, leg.upper);
            add_world_rotation(
                rig, pose, leg.upper,
                rotation_between(down, {0.4F * static_cast<float>(leg.side), -0.3F, fore ? 1.0F : -1.0F}));
        }
    } else if (form == Form::many_legs) {
        // With no blood pressure to spread them, an arthropod's legs curl in under it.
        for (const Leg& leg : body.legs) {
            if (leg.lower < 0) continue;
            const Vec3 hip = posed_joint(rig, pose, leg.upper), out = leg.ankle.point - rig.position(leg.upper);
            const Vec3 target = hip + Vec3{0.05F * out.x, -0.35F * leg.reach, 0.05F * out.z};
            reach_with_two_bones(rig, pose, leg.upper, leg.lower, leg.ankle, target);
        }
    } else {
        buckle_legs(body, pose, 14, 10);
    }
    open_jaw(rig, pose, 12);
    return pose;
}

/// The height of the points' centroid above the lowest of them, once they are rotated.
float resting_height(std::span<const Vec3> points, Quat rotation) {
    const Vec3 up = rotate(inverse(rotation), {0, 1, 0});
    float sum = 0, least = Box::far;
    for (const Vec3 point : points) {
        sum += dot(point, up);
        least = std::min(least, dot(point, up));
    }
    return points.empty() ? 0 : sum / static_cast<float>(points.size()) - least;
}

/// The rotation near `start` in which the points rest lowest, as a solid that is let go would.
Quat settled_rotation(std::span<const Vec3> points, Quat start) {
    constexpr int most_tilts = 7;
    constexpr float tilt = 3;  // Degrees.
    for (int round = 0; round < most_tilts; ++round) {
        Quat best = start;
        for (const Vec3 degrees : {Vec3{tilt, 0, 0}, Vec3{-tilt, 0, 0}, Vec3{0, 0, tilt}, Vec3{0, 0, -tilt}}) {
            const Quat tilted = euler_rotation(degrees) * start;
            if (resting_height(points, tilted) < resting_height(points, best)) best = tilted;
        }
        start = best;
    }
    return start;
}

Pose lying_pose(const NormalizedRig& body, const Pose& standing) {
    constexpr float most_droop = 27;  // Degrees.
    const Rig& rig = body.rig;
    std::vector<Appendage> limbs =
        appendages_of(body, {BodyPart::neck, BodyPart::tail, BodyPart::upper_arm, BodyPart::thigh, BodyPart::leg,
                             BodyPart::wing, BodyPart::hindwing, BodyPart::fin, BodyPart::dorsal, BodyPart::claw,
                             BodyPart::tentacle, BodyPart::limb});
    std::vector<SkinPoint> trunk = body.skin;
    for (const Appendage& limb : limbs) {
        const auto on_limb = [&](const SkinPoint& point) { return rig.carries(limb.joint, point.joints[0]); };
        if (!std::ranges::all_of(trunk, on_limb)) std::erase_if(trunk, on_limb);
    }
    // What is carried by another appendage gives way before that one does.
    std::vector<Appendage> tips =
        appendages_of(body, {BodyPart::ear, BodyPart::antenna, BodyPart::trunk, BodyPart::fluke});
    for (Appendage& limb : limbs) {
        for (const Appendage& tip : tips) {
            std::erase_if(limb.skin, [&](const SkinPoint& point) { return rig.carries(tip.joint, point.joints[0]); });
        }
    }
    std::ranges::move(tips, std::back_inserter(limbs));
    std::ranges::move(appendages_of(body, {BodyPart::forearm, BodyPart::hand, BodyPart::shin}),
                      std::back_inserter(limbs));

    const Form form = form_of(body);
    Pose best = standing;
    float least = Box::far;
    for (const Fall& fall : falls_of(form == Form::many_legs && body.legs.empty() ? Form::limbless : form,
                                     !folded_wings(rig, standing).empty())) {
        const Pose limp = limp_pose(body, standing, fall);
        std::vector<Vec3> points;
        points.reserve(trunk.size());
        for (const std::vector<Affine> matrices = skinning_matrices_of(rig, limp); const SkinPoint& point : trunk) {
            points.push_back(skinned_point(point, matrices));
        }
        const Quat rotation = settled_rotation(points, euler_rotation(fall.degrees));
        Pose pose = limp;
        rotate_body(body, pose, rotation, posed_joint(rig, pose, body.root));
        pose.translation.y -= lowest_height(trunk, skinning_matrices_of(rig, pose));
        for (const Appendage& limb : limbs) {
            const bool curled =
                rig.role(limb.joint).is(BodyPart::leg, BodyPart::forearm, BodyPart::hand, BodyPart::shin);
            lay_on_floor(body, pose, limb, curled ? 0 : most_droop);
        }
        // A limb that had to be rotated far, or that still props the body up, counts against this way to lie.
        const float propped = -lowest_height(body.skin, skinning_matrices_of(rig, pose));
        float largest_rotation = 0;
        for (const Appendage& limb : limbs) {
            largest_rotation =
                std::max(largest_rotation, angle_of(pose.rotations[limb.joint] * inverse(limp.rotations[limb.joint])));
        }
        const float cost = fall.penalty * (resting_height(points, rotation) + propped) * (1 + 0.3F * largest_rotation);
        if (cost < least) std::tie(least, best) = std::pair(cost, pose);
    }
    return best;
}

/// The point that stays in place as the body topples: most of the way from its hips to its feet.
Vec3 toppling_point(const NormalizedRig& body, const Pose& pose) {
    const Vec3 hips = posed_joint(body.rig, pose, body.hips);
    Vec3 point = hips;
    for (const Leg& leg : body.legs) {
        const Vec3 ankle = posed_point(body.rig, pose, leg.ankle.joint, leg.ankle.point);
        point += (ankle - hips) * (0.7F / static_cast<float>(body.legs.size()));
    }
    return {point.x, 0, point.z};
}

}  // namespace

PoseSequence falling_death(const NormalizedRig& body, const Timing& timing) {
    constexpr float tips = 0.2F, strikes = 0.62F;  // Phases.
    const Rig& rig = body.rig;
    const bool floats = form_of(body) == Form::swimmer;
    const Pose standing = floats ? rest_pose(rig) : planted_pose(body), lying = lying_pose(body, standing);
    return one_shot(standing, timing, floats ? 2.4F : 1.7F, [&](Pose& pose, float t) {
        // It flinches, its knees give, it falls faster and faster, and it rebounds once.
        const float falling = std::clamp((t - tips) / (strikes - tips), 0.0F, 1.0F);
        const float rebound = ease_keys(t, {{strikes, 0}, {0.7F, 0.05F}, {0.8F, 0}});
        const float fallen = floats ? smoothstep(t, tips, 0.9F) : falling * falling - rebound;
        const float flinch = ease_keys(t, {{0, 0}, {0.1F, 1}, {0.38F, -0.6F}, {0.75F, 0}});
        pose = mix_poses(standing, lying, smoothstep(t, tips, strikes + 0.08F));
        pose.rotations[body.root] = mix_rotations(standing.rotations[body.root], lying.rotations[body.root], fallen);
        buckle_legs(body, pose, ease_keys(t, {{0.08F, 0}, {0.42F, 60}, {0.72F, 0}}));
        const Vec3 recoil = floats ? Vec3{0, 30, 0} : Vec3{-16, 0, 0};
        bend_chain(pose, rig.chain(BodyPart::neck), recoil * flinch);
        if (floats || body.legs.size() <= 2) bend_chain(pose, rig.chain(BodyPart::spine), recoil * flinch);
        if (floats) bend_chain(pose, rig.chain(BodyPart::tail), recoil * -flinch);
        pose.translation += toppling_point(body, standing) - toppling_point(body, pose);
        pose.translation.y -= lowest_height(body.skin, skinning_matrices_of(rig, pose));
    });
}

}  // namespace sinew::animation
