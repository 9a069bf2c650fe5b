// Angles and timings follow the usual figures for human gait (Winter, Biomechanics and Motor Control of Human
// Movement).
#include <algorithm>
#include <cmath>

#include "animation/generate/clip_generators.hpp"
#include "animation/generate/gait.hpp"
#include "rig/t_pose.hpp"

namespace sinew::motion {
namespace {

/// In degrees from an arm that hangs clear of the body.
struct ArmPose {
    float forward = 0, outward = 0, elbow = 12;
    float twist = 0;  ///< Outward. At 90, the elbow closes in the plane of the chest.
    float wrist = 0, grip = 12;
};

/// Poses a biped's upper body alike, whatever pose it was modelled in.
class UpperBody {
public:
    explicit UpperBody(const NormalizedRig& body)
        : body_(body), spine_(body.rig.chain(BodyPart::spine)), from_t_(rotations_from_t_pose(body.rig.skeleton, {})) {
        for (const float side : {1.0F, -1.0F}) {
            const auto find = [&](BodyPart part) { return body.rig.find(part, static_cast<int>(side)); };
            Arm arm{side, find(BodyPart::upper_arm), find(BodyPart::forearm), find(BodyPart::hand)};
            if (arm.upper < 0) continue;
            arm.spread = spread_of(arm);
            arms_.push_back(arm);
        }
        fingers_ = chains_of(body.rig, {BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little});
        tail_ = body.rig.chain(BodyPart::tail);
        for (Arm& arm : arms_) raise_held_item(arm);
    }

    [[nodiscard]] bool has_right_arm() const { return !arms_.empty() && arms_.back().side < 0; }

    /// The spine's rotation is relative to the hips, and the head's to the world.
    void trunk(Pose& pose, Vec3 hips, Vec3 spine, Vec3 head, float phase) const {
        rotate_joint(pose, body_.hips, hips);
        bend_chain(pose, spine_, spine);
        steady_head(body_, pose, head);
        wave_chain(pose, tail_, {0, 25, 0}, phase);
    }

    void arms(Pose& pose, const std::function<ArmPose(float side)>& wanted) const {
        const Rig& rig = body_.rig;
        for (const Arm& arm : arms_) {
            const ArmPose angles = wanted(arm.side);
            // Each rotation starts from the T pose.
            Quat rotation = world_rotation(rig, pose, rig.axes[arm.upper].carrier) *
                            euler_rotation({-angles.forward, 0, arm.side * (arm.spread + angles.outward - 90)}) *
                            euler_rotation({-angles.twist, 0, 0});
            const auto set = [&](int joint) {
                if (joint >= 0) set_world_rotation(rig, pose, joint, rotation * inverse(from_t_[joint]));
            };
            set(arm.upper);
            rotation = rotation * euler_rotation({0, -arm.side * std::max(angles.elbow, arm.least_elbow), 0});
            set(arm.lower);
            rotation = rotation * euler_rotation({0, -arm.side * angles.wrist, 0});
            set(arm.hand);
            for (const SidedChain& finger : fingers_) {
                if (finger.side != arm.side) continue;
                for (const int joint : finger.joints) {
                    pose.rotations[joint] = rotation_about(rig.axes[joint].hinge, radians(angles.grip));
                }
            }
        }
    }

private:
    struct Arm {
        float side;
        int upper, lower, hand;
        float spread = 0;  ///< Degrees from the vertical at which it clears the trunk and the hips.
        float least_elbow = 0;
    };

    /// Bends the elbow until what the hand holds, such as a sword, clears the floor as the arm swings back.
    void raise_held_item(Arm& arm) {
        constexpr int step = 15, most = 90;  // Degrees.
        if (arm.lower < 0) return;
        const std::vector<SkinPoint> held_item = skin_below(body_, arm.lower);
        for (int bend = 0; bend <= most; bend += step) {
            arm.least_elbow = static_cast<float>(bend);
            Pose pose = rest_pose(body_.rig);
            arms(pose, [](float) { return ArmPose{.forward = -30}; });
            if (lowest_height(held_item, skinning_matrices_of(body_.rig, pose)) > 0.12F * body_.leg_length) return;
        }
        arm.least_elbow = 0;
    }

    [[nodiscard]] float spread_of(const Arm& arm) const {
        constexpr float least = 7, most = 50;  // Degrees.
        const Rig& rig = body_.rig;
        const int last = arm.lower < 0 ? arm.upper : arm.lower, head = rig.find(BodyPart::head);
        const Vec3 shoulder = rig.position(arm.upper), elbow = rig.position(last), wrist = rig.axes[last].end;
        const float reach = 1.25F * (distance(shoulder, elbow) + distance(elbow, wrist));
        std::vector<float> radii{0};
        for (const SkinPoint& point : body_.skin) {
            if (point.joints[0] == last)
                radii.push_back(distance(point.at, nearest_on_segment(point.at, elbow, wrist)));
        }
        std::ranges::sort(radii);
        const float radius = radii[radii.size() / 2];
        // An ape's arm is held out, so that its knuckles clear the floor.
        float longest = 0;
        for (const SkinPoint& point : skin_below(body_, last)) {
            longest = std::max(longest, dot(point.at - elbow, rig.axes[last].along));
        }
        const float room = (shoulder.y - 0.2F * body_.leg_length) / (distance(shoulder, elbow) + longest + 1e-6F);
        float spread = std::max(least, std::acos(std::clamp(room, 0.0F, 1.0F)) / radians(1));
        for (const SkinPoint& point : body_.skin) {
            const Vec3 offset = point.at - shoulder;
            const float away = std::hypot(offset.x, offset.y);
            // The skin compresses in the armpit.
            if (-offset.y < 0.4F * reach || away > reach || std::abs(offset.z) > 0.4F * reach) continue;
            if (rig.carries(arm.upper, point.joints[0]) || rig.carries(head, point.joints[0])) continue;
            const float angle = std::atan2(arm.side * offset.x, -offset.y) + std::asin(std::min(radius / away, 1.0F));
            spread = std::max(spread, angle / radians(1));
        }
        return std::min(spread, most);
    }

    const NormalizedRig& body_;
    std::vector<int> spine_, tail_;
    std::vector<Quat> from_t_;
    std::vector<Arm> arms_;
    std::vector<SidedChain> fingers_;
};

/// A little wider than a walker's.
Step neutral_step(const Leg& leg, float /*phase*/, float /*scale*/) {
    return {{0.75F * leg.stance_offset.x, 0, leg.stance_offset.z}};
}

float left_foot_first(const Leg& leg) {
    return leg.side > 0 ? 0 : 0.5F;
}

}  // namespace

PoseSequence biped_idle(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    const auto trunk = [&](Pose& pose, float t) {
        const float sway = sin_cycle(t), breath = sin_cycle(2 * t);
        pose.translation.x = 0.02F * body.leg_length * sway;
        upper_body.trunk(pose, {0, 1.5F * cos_cycle(t), 1.2F * sway}, {-1.5F * breath, 0, -2 * sway},
                         {sin_cycle(2 * t - 0.15F), 7 * sin_cycle(t - 0.1F), 0}, t);
        upper_body.arms(pose, [&](float side) {
            return ArmPose{.forward = 2 * side * cos_cycle(t), .outward = 1 + breath, .elbow = 13 + 2 * breath};
        });
    };
    return animate_legs(body, timing, {.seconds = 4, .trunk = trunk, .step = neutral_step, .crouch = 0.004F});
}

PoseSequence biped_walk(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    LegMotion leg_motion{.seconds = 1.07F, .crouch = 0.005F, .most_crouch = 0.08F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        pose.translation.x = 0.025F * body.leg_length * sin_cycle(t - 0.05F);
        upper_body.trunk(pose, {2, -6 * cos_cycle(t), 3 * sin_cycle(t + 0.08F)},
                         {2 + cos_cycle(2 * t), 12 * cos_cycle(t), -4 * sin_cycle(t + 0.08F)},
                         {1 + cos_cycle(2 * t - 0.15F), 0, 0}, t);
        upper_body.arms(pose, [&](float side) {
            return ArmPose{.forward = -3 - 21 * side * cos_cycle(t - 0.03F),
                           .outward = 1,
                           .elbow = 22 - 12 * side * cos_cycle(t - 0.09F)};
        });
    };
    set_gait(body,
             {.duty = 0.6F,
              .stride = 0.82F,
              .lift = 0.07F,
              .trail = 0.07F,
              .heel_strike = 16,
              .toe_off = 42,
              .lands = left_foot_first},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence biped_run(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    LegMotion leg_motion{.seconds = 0.7F, .crouch = 0.05F, .most_crouch = 0.12F};
    leg_motion.trunk = [&](Pose& pose, float t) {
        // Lowest in the middle of each stance, and highest in flight.
        pose.translation = Vec3{0.012F * sin_cycle(t), -0.035F * cos_cycle(2 * (t - 0.16F)), 0} * body.leg_length;
        upper_body.trunk(pose, {8, -8 * cos_cycle(t + 0.08F), 3 * sin_cycle(t)},
                         {6, 22 * cos_cycle(t + 0.1F), -4 * sin_cycle(t)}, {4, 0, 0}, t);
        upper_body.arms(pose, [&](float side) {
            const float swing = -side * cos_cycle(t + 0.1F);
            return ArmPose{.forward = -6 + 38 * swing, .outward = 4, .elbow = 85 + 15 * swing, .grip = 50};
        });
    };
    set_gait(body,
             {.duty = 0.34F,
              .stride = 0.85F,
              .lift = 0.3F,
              .trail = 0.12F,
              .heel_strike = 6,
              .toe_off = 52,
              .lands = left_foot_first},
             leg_motion);
    return animate_legs(body, timing, leg_motion);
}

PoseSequence biped_jump(const NormalizedRig& body, const Timing& timing) {
    constexpr float leaves = 0.36F, lands = 0.66F, height = 0.5F, distance = 1.3F;  // Phases, then leg lengths.
    const UpperBody upper_body(body);
    const auto flown = [](float t) { return std::clamp((t - leaves) / (lands - leaves), 0.0F, 1.0F); };
    const auto arc = [&](float t) { return 4 * flown(t) * (1 - flown(t)); };
    const auto trunk = [&](Pose& pose, float t) {
        // The legs push and brake hardest when they are nearly straight, so the flight's speed carries on.
        const auto pushed = [](float from, float to, float x) { return std::pow((x - from) / (to - from), 2.0F); };
        float squat = 0;
        if (t < leaves) squat = t < 0.26F ? smoothstep(t, 0.03F, 0.26F) : 1 - pushed(0.26F, leaves, t);
        if (t > lands) squat = 0.85F * (t > 0.75F ? smoothstep(t, 1, 0.75F) : 1 - pushed(0.75F, lands, t));
        pose.translation = Vec3{0, height * arc(t) - 0.27F * squat, -0.11F * squat} * body.leg_length;
        upper_body.trunk(pose, {20 * squat, 0, 0}, {16 * squat - 5 * arc(t), 0, 0}, {12 * squat - 6 * arc(t), 0, 0}, t);
        const float swing = ease_keys(t, {{0, 0}, {0.24F, -45}, {0.44F, 115}, {0.72F, 45}, {1, 0}});
        upper_body.arms(pose, [&](float) {
            return ArmPose{.forward = swing, .outward = 1 + 14 * arc(t), .elbow = 13 + 0.2F * std::abs(swing)};
        });
    };
    const auto step = [&](const Leg& leg, float t, float scale) {
        Step made = neutral_step(leg, t, scale);
        made.air = arc(t);
        made.offset.y = (height + 0.12F * arc(t)) * arc(t) * body.leg_length;
        made.pitch = ease_keys(t, {{0.29F, 0}, {0.39F, 38}, {0.62F, 18}, {0.7F, 0}});
        return made;
    };
    PoseSequence jump = animate_legs(
        body, timing, {.seconds = 1.6F, .trunk = trunk, .step = step, .crouch = 0.004F, .grounded = false});
    for (std::size_t k = 0; k < jump.path.size(); ++k) {
        jump.path[k].z = distance * body.leg_length * flown(jump.times[k] / jump.times.back());
    }
    return jump;
}

PoseSequence biped_wave(const NormalizedRig& body, const Timing& timing) {
    const UpperBody upper_body(body);
    const float waving = upper_body.has_right_arm() ? -1 : 1;
    const auto trunk = [&](Pose& pose, float t) {
        const float up = smoothstep(t, 0, 0.22F) * smoothstep(t, 1, 0.78F);
        pose.translation.x = -waving * 0.025F * body.leg_length * up;
        upper_body.trunk(pose, {0, 0, -waving * up}, {-2 * up, 0, 5 * waving * up}, {-2 * up, 0, -4 * waving * up}, t);
        upper_body.arms(pose, [&](float side) {
            if (side != waving) return ArmPose{.outward = 1 + 2 * up, .elbow = 13};
            return ArmPose{.forward = 12 * up,
                           .outward = 1 + (62 + 4 * sin_cycle(5 * t + 0.1F)) * up,
                           .elbow = 13 + (62 + 22 * sin_cycle(5 * t)) * up,
                           .twist = 80 * up,
                           .wrist = 14 * sin_cycle(5 * t - 0.15F) * up,
                           .grip = 12 * (1 - up)};
        });
    };
    return animate_legs(body, timing, {.seconds = 2.6F, .trunk = trunk, .step = neutral_step, .crouch = 0.004F});
}

PoseSequence biped_turn(const NormalizedRig& body, const Timing& timing) {
    // Once round to the left, so that it loops. It is worked out as the body sees it, with the floor turning below.
    constexpr float cycles = 5, duty = 0.6F,
                    sweep = 360 / cycles * duty;  // Degrees that a planted foot rotates through.
    const UpperBody upper_body(body);
    const Vec3 centre = body.rig.position(body.hips);
    const auto trunk = [&](Pose& pose, float t) {
        const float beat = cycles * t;
        pose.translation.x = 0.03F * body.leg_length * sin_cycle(beat - 0.05F);
        upper_body.trunk(pose, {0, 0, 2 * sin_cycle(beat)}, {1, 10, -3 * sin_cycle(beat)}, {0, 28, 0}, beat);
        upper_body.arms(pose, [&](float side) {
            return ArmPose{.forward = 6 * side * sin_cycle(beat), .outward = 4, .elbow = 18};
        });
    };
    const auto step = [&](const Leg& leg, float t, float scale) {
        const float since = cycles * t - left_foot_first(leg), cycle = since - std::floor(since);
        const float swung = std::max(0.0F, (cycle - duty) / (1 - duty));
        Step made = neutral_step(leg, t, scale);
        // Toes stay turned out, so that the feet never cross.
        made.yaw = sweep * (0.5F + smoothstep(swung, 0, 1) / duty - cycle / duty + 0.3F * static_cast<float>(leg.side));
        const Vec3 ankle = leg.ankle.point + made.offset;
        made.offset += map_point(rotation_about_point(euler_rotation({0, made.yaw, 0}), centre), ankle) - ankle;
        made.air = std::sin(pi * swung);
        made.offset.y = 0.07F * body.leg_length * made.air;
        made.pitch = 14 * made.air;
        return made;
    };
    PoseSequence loop = animate_legs(body, timing, {.seconds = 0.9F * cycles, .trunk = trunk, .step = step});
    for (std::size_t k = 0; k < loop.poses.size(); ++k) {
        const Vec3 degrees{0, 360 * loop.times[k] / loop.times.back(), 0};
        rotate_joint(loop.poses[k], body.hips, degrees);
        loop.poses[k].translation = rotate(euler_rotation(degrees), loop.poses[k].translation);
    }
    return loop;
}

}  // namespace sinew::motion
