// Clips in which no foot is planted: flying, swimming and slithering.
#include <algorithm>
#include <cmath>

#include "animation/generate/clip_generators.hpp"

namespace sinew::motion {
namespace {

struct Vertebra {
    int joint = 0;
    float along_body = 0;  ///< Of its middle, from 0 at the nose to 1 at the tip of the tail.
    float fraction = 0;    ///< Of the whole length.
    Vec3 headward;         ///< Along its bone, at rest.
};

struct Backbone {
    std::vector<Vertebra> bones;  ///< Each after its carrier.
    float length = 0;
};

Backbone backbone_of(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    std::vector<int> line{body.hips};
    for (const BodyPart part : {BodyPart::spine, BodyPart::neck})
        std::ranges::copy(rig.chain(part), std::back_inserter(line));
    if (rig.find(BodyPart::head) >= 0) line.push_back(rig.find(BodyPart::head));
    const std::size_t front = line.size();
    std::ranges::reverse(line);
    std::ranges::copy(rig.chain(BodyPart::tail), std::back_inserter(line));
    Backbone backbone;
    for (std::size_t k = 0; k < line.size(); ++k) {
        const JointAxes& axes = rig.axes[line[k]];
        const float span = distance(rig.position(line[k]), axes.end);
        const bool backward = k >= front || (axes.next >= 0 && rig.role(axes.next) == Role{BodyPart::tail, 0, 1});
        backbone.bones.push_back({line[k], backbone.length + span / 2, span, backward ? -axes.along : axes.along});
        backbone.length += span;
    }
    backbone.length = std::max(backbone.length, 1e-6F);
    for (Vertebra& bone : backbone.bones) {
        bone.along_body /= backbone.length;
        bone.fraction /= backbone.length;
    }
    std::reverse(backbone.bones.begin(), backbone.bones.begin() + static_cast<std::ptrdiff_t>(front));
    return backbone;
}

/// Gives each bone this world rotation, and keeps the middle of the body where it was.
void bend_backbone(const Rig& rig, const Backbone& backbone, Pose& pose,
                   const std::function<Quat(const Vertebra&)>& rotation) {
    for (const Vertebra& bone : backbone.bones) set_world_rotation(rig, pose, bone.joint, rotation(bone));
    Vec3 drift;
    for (const Vertebra& bone : backbone.bones) {
        const Vec3 middle = lerp(rig.position(bone.joint), rig.axes[bone.joint].end, 0.5F);
        drift += (posed_point(rig, pose, bone.joint, middle) - middle) * bone.fraction;
    }
    pose.translation -= drift;
}

/// `effort` is 1 for steady swimming.
PoseSequence swimming(const NormalizedRig& body, const Timing& timing, float seconds, float effort) {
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
    PoseSequence loop = open_loop(body, timing, flies ? 1.6F * seconds : seconds, [&](Pose& pose, float t) {
        // The wave grows toward the tail (Videler, Fish Swimming, 1993).
        bend_backbone(rig, backbone, pose, [&](const Vertebra& bone) {
            return euler_rotation(
                beat * ((6 + 42 * bone.along_body * bone.along_body) * sin_cycle(t - 0.7F * bone.along_body)));
        });
        for (const SidedChain& fin : fins) {
            const float flap = (is_wing(fin) ? 55 : 16) * std::sqrt(effort);
            wave_chain(pose, fin.joints, {0, 0, fin.side * flap}, t - 0.15F * static_cast<float>(fin.pair), 0.25F);
        }
        pose.translation.y += 0.008F * sin_cycle(t + 0.3F);
    });
    follow_through(body, loop, {BodyPart::dorsal, BodyPart::fluke, BodyPart::antenna});
    close_loop(loop, effort < 1 ? 0 : 0.7F * backbone.length);
    return loop;
}

}  // namespace

PoseSequence fish_idle(const NormalizedRig& body, const Timing& timing) {
    return swimming(body, timing, 3, 0.25F);
}

PoseSequence fish_swim(const NormalizedRig& body, const Timing& timing) {
    return swimming(body, timing, 1.2F, 1);
}

PoseSequence snake_idle(const NormalizedRig& body, const Timing& timing) {
    const Backbone backbone = backbone_of(body);
    PoseSequence loop = open_loop(body, timing, 4, [&](Pose& pose, float t) {
        // The middle lies still, while the head looks about and the tail twitches.
        for (const Vertebra& bone : backbone.bones) {
            const float yaw = 14 * smoothstep(bone.along_body, 0.35F, 0) * sin_cycle(t + bone.along_body) +
                              16 * smoothstep(bone.along_body, 0.7F, 1) * sin_cycle(2 * t - 2 * bone.along_body);
            set_world_rotation(body.rig, pose, bone.joint, euler_rotation({0, yaw, 0}));
        }
    });
    close_loop(loop, 0);
    return loop;
}

PoseSequence snake_slither(const NormalizedRig& body, const Timing& timing) {
    // Hirose's serpenoid curve: the heading swings as a sine along the body, so each part follows the head's track.
    constexpr float swing = 48, headway = 0.83F;  // Degrees, and the mean cosine of such a swing.
    const Backbone backbone = backbone_of(body);
    const float waves = std::clamp(static_cast<float>(backbone.bones.size()) / 8, 1.0F, 2.0F);
    PoseSequence loop = open_loop(body, timing, 1.6F, [&](Pose& pose, float t) {
        bend_backbone(body.rig, backbone, pose, [&](const Vertebra& bone) {
            // A coil is laid out straight and flat, but a raised head stays raised.
            const Vec3 way = bone.headward;
            const float level = std::hypot(way.x, way.z);
            const float heading = std::atan2(way.x, way.z) / radians(1) * smoothstep(level, 0.3F, 0.6F);
            const Quat facing = euler_rotation({0, -heading, 0});
            const Quat flat = mix_rotations({}, rotation_between(rotate(facing, way), {0, 0, 1}),
                                            smoothstep(bone.along_body, 0.2F, 0.4F));
            const float steadied = 0.35F + 0.65F * smoothstep(bone.along_body, 0, 0.2F);
            return euler_rotation({0, swing * steadied * sin_cycle(t - waves * bone.along_body), 0}) * flat * facing;
        });
    });
    keep_to_floor(body, loop, true);
    close_loop(loop, headway * backbone.length / waves);
    return loop;
}

PoseSequence bird_fly(const NormalizedRig& body, const Timing& timing) {
    const Rig& rig = body.rig;
    std::vector<SidedChain> wings = chains_of(rig, {BodyPart::wing, BodyPart::hindwing});
    if (wings.empty()) wings = chains_of(rig, {BodyPart::limb});
    // A bird that was modelled standing leans into its flight.
    const int head = rig.find(BodyPart::head);
    const Vec3 trunk = head < 0 ? rig.forward : rig.position(head) - rig.position(body.hips);
    const float lean = std::clamp(std::atan2(trunk.y, trunk.z) / radians(1) - 25, 0.0F, 40.0F);
    PoseSequence loop = open_loop(body, timing, 0.8F, [&](Pose& pose, float t) {
        // The wings are at the top at phase 0. The downstroke lifts the body.
        pose.translation.y = 0.03F * (1 - cos_cycle(t - 0.08F));
        rotate_joint(pose, body.hips, {lean + (wings.empty() ? 14.0F : 3.0F) * sin_cycle(t + 0.5F), 0, 0});
        steady_head(body, pose, {0.2F * lean, 0, 0});
        wave_chain(pose, rig.chain(BodyPart::tail), {12, 0, 0}, t);
        for (const SidedChain& wing : wings) {
            const Vec3 span = normalized(span_of(rig, wing.joints));
            const Vec3 out{wing.side * std::max(std::abs(span.x), 0.8F), 0, std::max(span.z, -0.4F)};
            // A wing that was modelled folded shares its skin with the flank, so it only flutters.
            const float freedom = 0.55F + 0.45F * smoothstep(std::hypot(span.x, span.y), 0.4F, 0.7F);
            const Quat spread =
                euler_rotation({0.3F * lean, 0, 0}) * mix_rotations({}, rotation_between(span, out), freedom);
            for (std::size_t k = 0; k < wing.joints.size(); ++k) {
                // The hand lags behind the arm, leads with its edge going down, and is drawn back going up.
                const float far = static_cast<float>(k) / static_cast<float>(wing.joints.size());
                const float flap = 8 + freedom * (38 + 22 * far) * cos_cycle(t - 0.16F * far);
                const float sweep = far * 24 * (0.5F - 0.5F * sin_cycle(t)) - 6 * sin_cycle(t);
                const Quat beat = euler_rotation({0, 0, wing.side * flap}) *
                                  euler_rotation({(5 + 10 * far) * sin_cycle(t), wing.side * sweep, 0});
                set_world_rotation(rig, pose, wing.joints[k], beat * spread);
            }
        }
        for (const Leg& leg : body.legs) {
            const Vec3 down = leg.ankle.point - rig.position(leg.upper);
            const float hanging = std::atan2(-down.z, -down.y) / radians(1);
            const float tuck = std::clamp(65 - hanging, 0.0F, 75.0F) + 4 * sin_cycle(t - 0.3F);
            set_world_rotation(rig, pose, leg.upper, euler_rotation({tuck, 0, 0}));
            rotate_joint(pose, leg.foot, {0.5F * tuck, 0, 0});
            rotate_joint(pose, leg.toe, {0.5F * tuck, 0, 0});
        }
    });
    follow_through(body, loop, {BodyPart::tail, BodyPart::feather, BodyPart::ear});
    close_loop(loop, 2.5F);
    return loop;
}

}  // namespace sinew::motion
