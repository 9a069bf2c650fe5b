// Clips of bodies that move by their backbones: fish and snakes.
#include <algorithm>
#include <cmath>

#include "animation/backbone.hpp"
#include "animation/generate/clip_generators.hpp"
#include "animation/generate/floor_contact.hpp"

namespace sinew::animation {
namespace {

/// Gives each bone this world rotation, and keeps the middle of the body where it was.
void bend_backbone(const Rig& rig, const Backbone& backbone, Pose& pose,
                   const std::function<Quat(const BackboneSegment&)>& rotation) {
    for (const BackboneSegment& bone : backbone.bones) set_world_rotation(rig, pose, bone.joint, rotation(bone));
    pose.translation += backbone_centre(rig, backbone, rest_pose(rig)) - backbone_centre(rig, backbone, pose);
}

/// `effort` is 1 for steady swimming. The body curves to the left by `curve` degrees from tail to nose.
PoseSequence swimming(const NormalizedRig& body, const Timing& timing, float seconds, float effort, int beats = 1,
                      float curve = 0) {
    const Rig& rig = body.rig;
    const Backbone backbone = backbone_of(body);
    const std::vector<SidedChain> fins = chains_of(rig, {BodyPart::fin, BodyPart::wing, BodyPart::limb});
    const auto is_wing = [&](const SidedChain& fin) { return std::abs(span_of(rig, fin.joints).x) > 0.23F; };
    // A whale beats its level flukes up and down, a ray flies, and a fish sweeps its tail from side to side.
    const bool flies = std::ranges::any_of(fins, is_wing);
    float wide = 0, tall = 0;
    const std::vector<int> tail = rig.chain(BodyPart::tail);
    for (const SkinPoint& point : tail.empty() ? std::vector<SkinPoint>{} : skin_below(body, tail.back())) {
        const Vec3 offset = point.at - rig.position(tail.back());
        wide = std::max(wide, std::abs(offset.x));
        tall = std::max(tall, std::abs(offset.y));
    }
    const Vec3 beat = (flies ? Vec3{0.4F, 0, 0} : (wide > tall ? Vec3{0.85F, 0, 0} : Vec3{0, 1, 0})) * effort;
    PoseSequence loop =
        open_loop(rest_pose(body.rig), timing, (flies ? 1.6F : 1) * seconds, [&](Pose& pose, float phase) {
            const float t = phase * static_cast<float>(beats);
            // The wave grows toward the tail (Videler, Fish Swimming, 1993).
            bend_backbone(rig, backbone, pose, [&](const BackboneSegment& bone) {
                return euler_rotation({0, curve * (0.5F - bone.along_body), 0}) *
                       euler_rotation(beat * ((6 + 42 * bone.along_body * bone.along_body) *
                                              sin_cycle(t - 0.7F * bone.along_body)));
            });
            for (const SidedChain& fin : fins) {
                const float flap = (is_wing(fin) ? 55 : 16) * std::sqrt(effort);
                wave_chain(pose, fin.joints, {0, 0, fin.side * flap}, t - 0.15F * static_cast<float>(fin.pair), 0.25F);
            }
            pose.translation.y += 0.008F * sin_cycle(t + 0.3F);
        });
    follow_through(body, loop, {BodyPart::dorsal, BodyPart::fluke, BodyPart::antenna});
    hover_above_floor(body, loop, 0);
    close_loop(loop, effort < 1 ? 0 : 0.7F * backbone.length);
    return loop;
}

/// Hirose's serpenoid curve: the heading swings as a sine along the body, so each part follows the head's track.
PoseSequence slithering(const NormalizedRig& body, const Timing& timing, int cycles, float curve) {
    constexpr float swing = 48, headway = 0.83F;  // Degrees, and the mean cosine of such a swing.
    const Backbone backbone = backbone_of(body);
    const float waves = std::clamp(static_cast<float>(backbone.bones.size()) / 8, 1.0F, 2.0F);
    const auto count = static_cast<float>(cycles);
    PoseSequence loop = open_loop(rest_pose(body.rig), timing, 1.6F * count, [&](Pose& pose, float t) {
        bend_backbone(body.rig, backbone, pose, [&](const BackboneSegment& bone) {
            const float steadied = 0.35F + 0.65F * smoothstep(bone.along_body, 0, 0.2F);
            const float yaw = swing * steadied * sin_cycle(count * t - waves * bone.along_body);
            // A coil is laid out straight and flat, but a raised head stays raised.
            return euler_rotation({0, yaw + curve * (0.5F - bone.along_body), 0}) *
                   straightening(bone, smoothstep(bone.along_body, 0.2F, 0.4F));
        });
    });
    keep_to_floor(body, loop, true);
    close_loop(loop, count * headway * backbone.length / waves);
    return loop;
}

}  // namespace

PoseSequence fish_idle(const NormalizedRig& body, const Timing& timing) {
    return swimming(body, timing, 3, 0.25F);
}

PoseSequence fish_swim(const NormalizedRig& body, const Timing& timing) {
    return swimming(body, timing, 1.2F, 1);
}

PoseSequence fish_turn(const NormalizedRig& body, const Timing& timing) {
    PoseSequence loop = swimming(body, timing, 3.6F, 0.6F, 3, 55);
    spin(body, loop, {});
    return loop;
}

PoseSequence fish_bite(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const Backbone backbone = backbone_of(body);
    PoseSequence loop = open_loop(rest_pose(rig), timing, 1.3F, [&](Pose& pose, float t) {
        // It curls, darts forward as it straightens, and shakes its head.
        const float curl = ease_keys(t, {{0, 0}, {0.25F, 1}, {0.38F, -0.7F}, {0.52F, 0}});
        const float shake = ease_keys(t, {{0.45F, 0}, {0.55F, 16}, {0.9F, 0}}) * sin_cycle(6 * t);
        bend_backbone(rig, backbone, pose, [&](const BackboneSegment& bone) {
            const float along = bone.along_body;
            return euler_rotation({0, curl * (12 - 75 * along * along) + shake * (1 - 1.5F * along), 0});
        });
        pose.translation.z += backbone.length * ease_keys(t, {{0, 0}, {0.25F, -0.06F}, {0.47F, 0.25F}, {1, 0}});
        open_jaw(rig, pose, ease_keys(t, {{0.12F, 0}, {0.38F, 35}, {0.48F, 0}}));
    });
    follow_through(body, loop, {BodyPart::dorsal, BodyPart::fluke, BodyPart::fin, BodyPart::antenna});
    keep_to_floor(body, loop, false);
    close_loop(loop, 0);
    return loop;
}

PoseSequence backbone_hit(const NormalizedRig& body, const Timing& timing) {
    const Backbone backbone = backbone_of(body);
    PoseSequence loop = open_loop(rest_pose(body.rig), timing, 0.7F, [&](Pose& pose, float t) {
        // The jolt reaches the tail after the head.
        const auto jolt = [&](float lag) {
            return ease_keys(t - lag, {{0, 0}, {0.16F, 1}, {0.5F, -0.25F}, {0.8F, 0}});
        };
        bend_backbone(body.rig, backbone, pose, [&](const BackboneSegment& bone) {
            return euler_rotation({0, 60 * (0.5F - bone.along_body) * jolt(0.2F * bone.along_body), 0});
        });
        pose.translation.z -= 0.05F * backbone.length * jolt(0);
        open_jaw(body.rig, pose, 15 * std::max(jolt(0), 0.0F));
    });
    keep_to_floor(body, loop, false);
    close_loop(loop, 0);
    return loop;
}

PoseSequence snake_idle(const NormalizedRig& body, const Timing& timing) {
    const Backbone backbone = backbone_of(body);
    PoseSequence loop = open_loop(rest_pose(body.rig), timing, 4, [&](Pose& pose, float t) {
        // The middle lies still, while the head looks about and the tail twitches.
        for (const BackboneSegment& bone : backbone.bones) {
            const float yaw = 14 * smoothstep(bone.along_body, 0.35F, 0) * sin_cycle(t + bone.along_body) +
                              16 * smoothstep(bone.along_body, 0.7F, 1) * sin_cycle(2 * t - 2 * bone.along_body);
            set_world_rotation(body.rig, pose, bone.joint, euler_rotation({0, yaw, 0}));
        }
    });
    keep_to_floor(body, loop, false);
    close_loop(loop, 0);
    return loop;
}

PoseSequence snake_slither(const NormalizedRig& body, const Timing& timing) {
    return slithering(body, timing, 1, 0);
}

PoseSequence snake_turn(const NormalizedRig& body, const Timing& timing) {
    PoseSequence loop = slithering(body, timing, 3, 170);
    spin(body, loop, {});
    return loop;
}

PoseSequence snake_strike(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    const Backbone backbone = backbone_of(body);
    const auto behind_middle = [](const BackboneSegment& bone) { return std::abs(bone.along_body - 0.5F); };
    const int anchor = std::ranges::min(backbone.bones, {}, behind_middle).joint;
    PoseSequence loop = open_loop(rest_pose(rig), timing, 1.2F, [&](Pose& pose, float t) {
        // The front third rears and then straightens, while the rest lies still.
        const float anticipation = ease_keys(t, {{0, 0}, {0.36F, 1}, {0.48F, 0}});
        const float action = ease_keys(t, {{0.36F, 0}, {0.48F, 1}, {0.58F, 1}, {1, 0}});
        for (const BackboneSegment& bone : backbone.bones) {
            const float front = smoothstep(bone.along_body, 0.42F, 0.25F), neck = smoothstep(bone.along_body, 0, 0.15F);
            const Quat reared = rotation_between(bone.headward, {0, 1, -0.3F});
            const Quat aimed = rotation_between(bone.headward, {0, 0.35F * neck - 0.1F, 1});
            const Quat rotation = mix_rotations({}, reared, 0.8F * anticipation * front * neck);
            set_world_rotation(rig, pose, bone.joint, mix_rotations(rotation, aimed, action * front));
        }
        pose.translation = rig.position(anchor) - posed_joint(rig, pose, anchor);
        pose.translation.z += 0.06F * backbone.length * action;
        open_jaw(rig, pose, ease_keys(t, {{0.15F, 0}, {0.44F, 50}, {0.54F, 0}}));
    });
    keep_to_floor(body, loop, true);
    close_loop(loop, 0);
    return loop;
}

PoseSequence snake_death(const NormalizedRig& body, const Timing& timing) {
    const Backbone backbone = backbone_of(body);
    PoseSequence sequence = one_shot(rest_pose(body.rig), timing, 2, [&](Pose& pose, float t) {
        // It thrashes, sinks flat and rolls over about its own line.
        const float thrash = ease_keys(t, {{0, 0}, {0.15F, 35}, {0.85F, 0}}), limp = smoothstep(t, 0.25F, 0.85F);
        bend_backbone(body.rig, backbone, pose, [&](const BackboneSegment& bone) {
            const Vec3 level = Vec3{bone.headward.x, 0, bone.headward.z} + Vec3{0, 0, 0.8F * std::abs(bone.headward.y)};
            return euler_rotation({0, thrash * sin_cycle(3 * t - 1.5F * bone.along_body), 0}) *
                   mix_rotations({}, rotation_between(bone.headward, level), limp) *
                   rotation_about(bone.headward, radians(80) * limp);
        });
        open_jaw(body.rig, pose, 20 * limp);
    });
    keep_to_floor(body, sequence, true);
    return sequence;
}

}  // namespace sinew::animation
