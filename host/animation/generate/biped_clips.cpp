// Angles and timings follow the usual figures for human gait (Winter, Biomechanics and Motor Control of Human
// Movement).
#include <algorithm>
#include <cmath>

#include "animation/generate/clip_makers.hpp"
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
    explicit UpperBody(const Actor& actor)
        : actor_(actor), spine_(actor.rig.chain(BodyPart::spine)), from_t_(turns_from_t_pose(actor.rig.skeleton, {})) {
        for (const float side : {1.0F, -1.0F}) {
            const auto find = [&](BodyPart part) { return actor.rig.find(part, static_cast<int>(side)); };
            Arm arm{side, find(BodyPart::upper_arm), find(BodyPart::forearm), find(BodyPart::hand)};
            if (arm.upper < 0) continue;
            arm.spread = spread_of(arm);
            arms_.push_back(arm);
        }
        fingers_ = chains_of(actor.rig, {BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little});
        tail_ = actor.rig.chain(BodyPart::tail);
        for (Arm& arm : arms_) lift_load(arm);
    }

    [[nodiscard]] bool has_right_arm() const { return !arms_.empty() && arms_.back().side < 0; }

    /// The spine's turn is relative to the hips, and the head's to the world.
    void trunk(Pose& pose, Vec3 hips, Vec3 spine, Vec3 head, float phase) const {
        nudge(pose, actor_.hips, hips);
        curve(pose, spine_, spine);
        steady_head(actor_, pose, head);
        ripple(pose, tail_, {0, 25, 0}, phase);
    }

    void arms(Pose& pose, const std::function<ArmPose(float side)>& wanted) const {
        const Rig& rig = actor_.rig;
        for (const Arm& arm : arms_) {
            const ArmPose angles = wanted(arm.side);
            // Each turn starts from the T pose.
            Quat turn = world_turn(rig, pose, rig.axes[arm.upper].carrier) *
                        tilt({-angles.forward, 0, arm.side * (arm.spread + angles.outward - 90)}) *
                        tilt({-angles.twist, 0, 0});
            const auto set = [&](int joint) {
                if (joint >= 0) set_world_turn(rig, pose, joint, turn * inverse(from_t_[joint]));
            };
            set(arm.upper);
            turn = turn * tilt({0, -arm.side * std::max(angles.elbow, arm.least_elbow), 0});
            set(arm.lower);
            turn = turn * tilt({0, -arm.side * angles.wrist, 0});
            set(arm.hand);
            for (const SidedChain& finger : fingers_) {
                if (finger.side != arm.side) continue;
                for (const int joint : finger.joints) {
                    pose.turns[joint] = rotation_about(rig.axes[joint].hinge, radians(angles.grip));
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
    void lift_load(Arm& arm) {
        constexpr int step = 15, most = 90;  // Degrees.
        if (arm.lower < 0) return;
        const std::vector<SkinPoint> load = skin_below(actor_, arm.lower);
        for (int bend = 0; bend <= most; bend += step) {
            arm.least_elbow = static_cast<float>(bend);
            Pose pose = rest_pose(actor_.rig);
            arms(pose, [](float) { return ArmPose{.forward = -30}; });
            if (lowest_height(load, joint_motions(actor_.rig, pose)) > 0.12F * actor_.leg_length) return;
        }
        arm.least_elbow = 0;
    }

    [[nodiscard]] float spread_of(const Arm& arm) const {
        constexpr float least = 7, most = 50;  // Degrees.
        const Rig& rig = actor_.rig;
        const int last = arm.lower < 0 ? arm.upper : arm.lower, head = rig.find(BodyPart::head);
        const Vec3 shoulder = rig.position(arm.upper), elbow = rig.position(last), wrist = rig.axes[last].end;
        const float reach = 1.25F * (distance(shoulder, elbow) + distance(elbow, wrist));
        std::vector<float> radii{0};
        for (const SkinPoint& point : actor_.skin) {
            if (point.joints[0] == last)
                radii.push_back(distance(point.at, nearest_on_segment(point.at, elbow, wrist)));
        }
        std::ranges::sort(radii);
        const float radius = radii[radii.size() / 2];
        // An ape's arm is held out, so that its knuckles clear the floor.
        float longest = 0;
        for (const SkinPoint& point : skin_below(actor_, last)) {
            longest = std::max(longest, dot(point.at - elbow, rig.axes[last].along));
        }
        const float room = (shoulder.y - 0.2F * actor_.leg_length) / (distance(shoulder, elbow) + longest + 1e-6F);
        float spread = std::max(least, std::acos(std::clamp(room, 0.0F, 1.0F)) / radians(1));
        for (const SkinPoint& point : actor_.skin) {
            const Vec3 offset = point.at - shoulder;
            const float away = std::hypot(offset.x, offset.y);
            // SkinBounds gives way in the armpit.
            if (-offset.y < 0.4F * reach || away > reach || std::abs(offset.z) > 0.4F * reach) continue;
            if (rig.carries(arm.upper, point.joints[0]) || rig.carries(head, point.joints[0])) continue;
            const float angle = std::atan2(arm.side * offset.x, -offset.y) + std::asin(std::min(radius / away, 1.0F));
            spread = std::max(spread, angle / radians(1));
        }
        return std::min(spread, most);
    }

    const Actor& actor_;
    std::vector<int> spine_, tail_;
    std::vector<Quat> from_t_;
    std::vector<Arm> arms_;
    std::vector<SidedChain> fingers_;
};

/// A little wider than a walker's.
Step neutral_step(const Leg& leg, float /*phase*/, float /*scale*/) {
    return {{0.75F * leg.home.x, 0, leg.home.z}};
}

float left_foot_first(const Leg& leg) {
    return leg.side > 0 ? 0 : 0.5F;
}

}  // namespace

Performance biped_idle(const Actor& actor, const Tempo& tempo) {
    const UpperBody body(actor);
    const auto trunk = [&](Pose& pose, float t) {
        const float sway = rise(t), breath = rise(2 * t);
        pose.shift.x = 0.02F * actor.leg_length * sway;
        body.trunk(pose, {0, 1.5F * crest(t), 1.2F * sway}, {-1.5F * breath, 0, -2 * sway},
                   {rise(2 * t - 0.15F), 7 * rise(t - 0.1F), 0}, t);
        body.arms(pose, [&](float side) {
            return ArmPose{.forward = 2 * side * crest(t), .outward = 1 + breath, .elbow = 13 + 2 * breath};
        });
    };
    return perform(actor, tempo, {.seconds = 4, .trunk = trunk, .step = neutral_step, .crouch = 0.004F});
}

Performance biped_walk(const Actor& actor, const Tempo& tempo) {
    const UpperBody body(actor);
    Footwork footwork{.seconds = 1.07F, .crouch = 0.005F, .most_crouch = 0.08F};
    footwork.trunk = [&](Pose& pose, float t) {
        pose.shift.x = 0.025F * actor.leg_length * rise(t - 0.05F);
        body.trunk(pose, {2, -6 * crest(t), 3 * rise(t + 0.08F)},
                   {2 + crest(2 * t), 12 * crest(t), -4 * rise(t + 0.08F)}, {1 + crest(2 * t - 0.15F), 0, 0}, t);
        body.arms(pose, [&](float side) {
            return ArmPose{
                .forward = -3 - 21 * side * crest(t - 0.03F), .outward = 1, .elbow = 22 - 12 * side * crest(t - 0.09F)};
        });
    };
    set_gait(actor,
             {.duty = 0.6F,
              .stride = 0.82F,
              .lift = 0.07F,
              .trail = 0.07F,
              .heel_strike = 16,
              .toe_off = 42,
              .lands = left_foot_first},
             footwork);
    return perform(actor, tempo, footwork);
}

Performance biped_run(const Actor& actor, const Tempo& tempo) {
    const UpperBody body(actor);
    Footwork footwork{.seconds = 0.7F, .crouch = 0.05F, .most_crouch = 0.12F};
    footwork.trunk = [&](Pose& pose, float t) {
        // Lowest in the middle of each stance, and highest in flight.
        pose.shift = Vec3{0.012F * rise(t), -0.035F * crest(2 * (t - 0.16F)), 0} * actor.leg_length;
        body.trunk(pose, {8, -8 * crest(t + 0.08F), 3 * rise(t)}, {6, 22 * crest(t + 0.1F), -4 * rise(t)}, {4, 0, 0},
                   t);
        body.arms(pose, [&](float side) {
            const float swing = -side * crest(t + 0.1F);
            return ArmPose{.forward = -6 + 38 * swing, .outward = 4, .elbow = 85 + 15 * swing, .grip = 50};
        });
    };
    set_gait(actor,
             {.duty = 0.34F,
              .stride = 0.85F,
              .lift = 0.3F,
              .trail = 0.12F,
              .heel_strike = 6,
              .toe_off = 52,
              .lands = left_foot_first},
             footwork);
    return perform(actor, tempo, footwork);
}

Performance biped_jump(const Actor& actor, const Tempo& tempo) {
    constexpr float leaves = 0.36F, lands = 0.66F, height = 0.5F, distance = 1.3F;  // Phases, then leg lengths.
    const UpperBody body(actor);
    const auto flown = [](float t) { return std::clamp((t - leaves) / (lands - leaves), 0.0F, 1.0F); };
    const auto arc = [&](float t) { return 4 * flown(t) * (1 - flown(t)); };
    const auto trunk = [&](Pose& pose, float t) {
        // The legs push and brake hardest when they are nearly straight, so the flight's speed carries on.
        const auto pushed = [](float from, float to, float x) { return std::pow((x - from) / (to - from), 2.0F); };
        float squat = 0;
        if (t < leaves) squat = t < 0.26F ? smoothstep(t, 0.03F, 0.26F) : 1 - pushed(0.26F, leaves, t);
        if (t > lands) squat = 0.85F * (t > 0.75F ? smoothstep(t, 1, 0.75F) : 1 - pushed(0.75F, lands, t));
        pose.shift = Vec3{0, height * arc(t) - 0.27F * squat, -0.11F * squat} * actor.leg_length;
        body.trunk(pose, {20 * squat, 0, 0}, {16 * squat - 5 * arc(t), 0, 0}, {12 * squat - 6 * arc(t), 0, 0}, t);
        const float swing = keyed(t, {{0, 0}, {0.24F, -45}, {0.44F, 115}, {0.72F, 45}, {1, 0}});
        body.arms(pose, [&](float) {
            return ArmPose{.forward = swing, .outward = 1 + 14 * arc(t), .elbow = 13 + 0.2F * std::abs(swing)};
        });
    };
    const auto step = [&](const Leg& leg, float t, float scale) {
        Step made = neutral_step(leg, t, scale);
        made.air = arc(t);
        made.place.y = (height + 0.12F * arc(t)) * arc(t) * actor.leg_length;
        made.pitch = keyed(t, {{0.29F, 0}, {0.39F, 38}, {0.62F, 18}, {0.7F, 0}});
        return made;
    };
    Performance jump =
        perform(actor, tempo, {.seconds = 1.6F, .trunk = trunk, .step = step, .crouch = 0.004F, .grounded = false});
    for (std::size_t k = 0; k < jump.path.size(); ++k) {
        jump.path[k].z = distance * actor.leg_length * flown(jump.times[k] / jump.times.back());
    }
    return jump;
}

Performance biped_wave(const Actor& actor, const Tempo& tempo) {
    const UpperBody body(actor);
    const float waving = body.has_right_arm() ? -1 : 1;
    const auto trunk = [&](Pose& pose, float t) {
        const float up = smoothstep(t, 0, 0.22F) * smoothstep(t, 1, 0.78F);
        pose.shift.x = -waving * 0.025F * actor.leg_length * up;
        body.trunk(pose, {0, 0, -waving * up}, {-2 * up, 0, 5 * waving * up}, {-2 * up, 0, -4 * waving * up}, t);
        body.arms(pose, [&](float side) {
            if (side != waving) return ArmPose{.outward = 1 + 2 * up, .elbow = 13};
            return ArmPose{.forward = 12 * up,
                           .outward = 1 + (62 + 4 * rise(5 * t + 0.1F)) * up,
                           .elbow = 13 + (62 + 22 * rise(5 * t)) * up,
                           .twist = 80 * up,
                           .wrist = 14 * rise(5 * t - 0.15F) * up,
                           .grip = 12 * (1 - up)};
        });
    };
    return perform(actor, tempo, {.seconds = 2.6F, .trunk = trunk, .step = neutral_step, .crouch = 0.004F});
}

Performance biped_turn(const Actor& actor, const Tempo& tempo) {
    // Once round to the left, so that it loops. It is worked out as the body sees it, with the floor turning below.
    constexpr float cycles = 5, duty = 0.6F, sweep = 360 / cycles * duty;  // Degrees that a planted foot turns through.
    const UpperBody body(actor);
    const Vec3 centre = actor.rig.position(actor.hips);
    const auto trunk = [&](Pose& pose, float t) {
        const float beat = cycles * t;
        pose.shift.x = 0.03F * actor.leg_length * rise(beat - 0.05F);
        body.trunk(pose, {0, 0, 2 * rise(beat)}, {1, 10, -3 * rise(beat)}, {0, 28, 0}, beat);
        body.arms(pose,
                  [&](float side) { return ArmPose{.forward = 6 * side * rise(beat), .outward = 4, .elbow = 18}; });
    };
    const auto step = [&](const Leg& leg, float t, float scale) {
        const float since = cycles * t - left_foot_first(leg), cycle = since - std::floor(since);
        const float swung = std::max(0.0F, (cycle - duty) / (1 - duty));
        Step made = neutral_step(leg, t, scale);
        // Toes stay turned out, so that the feet never cross.
        made.yaw = sweep * (0.5F + smoothstep(swung, 0, 1) / duty - cycle / duty + 0.3F * static_cast<float>(leg.side));
        const Vec3 ankle = leg.ankle.point + made.place;
        made.place += map_point(pivoted(tilt({0, made.yaw, 0}), centre), ankle) - ankle;
        made.air = std::sin(pi * swung);
        made.place.y = 0.07F * actor.leg_length * made.air;
        made.pitch = 14 * made.air;
        return made;
    };
    Performance turn = perform(actor, tempo, {.seconds = 0.9F * cycles, .trunk = trunk, .step = step});
    for (std::size_t k = 0; k < turn.poses.size(); ++k) {
        const Vec3 degrees{0, 360 * turn.times[k] / turn.times.back(), 0};
        nudge(turn.poses[k], actor.hips, degrees);
        turn.poses[k].shift = rotate(tilt(degrees), turn.poses[k].shift);
    }
    return turn;
}

}  // namespace sinew::motion
