#include "animation/generate/upper_body.hpp"

#include <algorithm>
#include <cmath>

#include "rig/t_pose.hpp"

namespace sinew::animation {

UpperBody::UpperBody(const NormalizedRig& body)
    : body_(body), spine_(body.rig.chain(BodyPart::spine)), from_t_(rotations_from_t_pose(body.rig.skeleton, {})) {
    for (const float side : {1.0F, -1.0F}) {
        const auto find = [&](BodyPart part) { return body.rig.find(part, static_cast<int>(side)); };
        Arm arm{side, find(BodyPart::upper_arm), find(BodyPart::forearm), find(BodyPart::hand)};
        if (arm.upper < 0) continue;
        arm.spread = spread_of(arm);
        arm.holding =
            arm.hand >= 0 && find(BodyPart::socket) >= 0 && body.rig.carries(arm.hand, find(BodyPart::socket));
        arms_.push_back(arm);
    }
    fingers_ = chains_of(body.rig, {BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little});
    tail_ = body.rig.chain(BodyPart::tail);
    for (Arm& arm : arms_) raise_held_item(arm);
}

bool UpperBody::has_arm(int side) const {
    return std::ranges::count(arms_, static_cast<float>(side), &Arm::side) > 0;
}

void UpperBody::trunk(Pose& pose, Vec3 hips, Vec3 spine, Vec3 head, float phase) const {
    rotate_joint(pose, body_.hips, hips);
    bend_chain(pose, spine_, spine);
    steady_head(body_, pose, head);
    wave_chain(pose, tail_, {0, 25, 0}, phase);
}

void UpperBody::arms(Pose& pose, const std::function<ArmPose(float side)>& wanted) const {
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
            if (finger.side != arm.side || arm.holding) continue;
            for (const int joint : finger.joints) {
                pose.rotations[joint] = rotation_about(rig.axes[joint].hinge, radians(angles.grip));
            }
        }
    }
}

/// Bends the elbow until what the hand holds, such as a sword, clears the floor as the arm swings back.
void UpperBody::raise_held_item(Arm& arm) {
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

float UpperBody::spread_of(const Arm& arm) const {
    constexpr float least = 7, most = 50;  // Degrees.
    const Rig& rig = body_.rig;
    const int last = arm.lower < 0 ? arm.upper : arm.lower, head = rig.find(BodyPart::head);
    const Vec3 shoulder = rig.position(arm.upper), elbow = rig.position(last), wrist = rig.axes[last].end;
    const float reach = 1.25F * (distance(shoulder, elbow) + distance(elbow, wrist));
    std::vector<float> radii{0};
    for (const SkinPoint& point : body_.skin) {
        if (point.joints[0] == last) radii.push_back(distance(point.at, nearest_on_segment(point.at, elbow, wrist)));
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

}  // namespace sinew::animation
