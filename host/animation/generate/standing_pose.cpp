#include "animation/generate/standing_pose.hpp"

#include <algorithm>
#include <cmath>

#include "animation/generate/body_form.hpp"
#include "animation/generate/upper_body.hpp"

namespace sinew::animation {
namespace {

float elevation_of(Vec3 direction) {
    return std::atan2(direction.y, std::hypot(direction.x, direction.z)) / radians(1);
}

/// The wing closes as a Z in its own plane: the upper arm goes back, the forearm forward, and the hand back again.
/// That plane then leans on the flank, with the trailing edge uppermost.
void fold_wing(const NormalizedRig& body, Pose& pose, const SidedChain& wing) {
    constexpr float lean = 42;                           // Degrees.
    constexpr std::array<float, 3> sweeps{82, -30, 95};  // Degrees back from straight out, for each bone.
    const Rig& rig = body.rig;
    const Vec3 span = normalized(span_of(rig, wing.joints));
    const float spread = smoothstep(std::hypot(span.x, std::max(span.y, 0.0F)), 0.5F, 0.8F);
    const Quat level = rotation_between(span, {wing.side, 0, 0});
    // The wings of an upright body hang down its back.
    const Vec3 trunk = rig.position(wing.joints.front()) - rig.position(body.hips);
    const float slope =
        form_of(body) == Form::upright ? 60 : std::clamp(0.4F * elevation_of({0, trunk.y, trunk.z}), 0.0F, 15.0F);
    const Quat plane = euler_rotation({-slope, 0, 0}) * euler_rotation({0, 0, -wing.side * lean});
    Pose folded = pose;
    for (std::size_t k = 0; k < wing.joints.size(); ++k) {
        const int joint = wing.joints[k];
        const float sweep =
            radians(wing.joints.size() < sweeps.size() ? sweeps[0] : sweeps[std::min(k, sweeps.size() - 1)]);
        const Vec3 wanted{wing.side * std::cos(sweep), 0, -std::sin(sweep)};
        set_world_rotation(rig, folded, joint,
                           plane * rotation_between(rotate(level, rig.axes[joint].along), wanted) * level);
        pose.rotations[joint] = mix_rotations({}, folded.rotations[joint], spread);
    }
}

/// Many dinosaurs are modelled reared up, with the tail on the floor.
void level_back(const NormalizedRig& body, Pose& pose) {
    constexpr float steepest_back = 12, lowest_tail = -8, most_pitch = 45;  // Degrees.
    const Rig& rig = body.rig;
    const std::vector<int> spine = rig.chain(BodyPart::spine), tail = rig.chain(BodyPart::tail);
    const Vec3 back = spine.empty() ? rig.forward : rig.axes[spine.back()].end - rig.position(body.hips);
    const float pitch = std::clamp(elevation_of(back) - steepest_back, 0.0F, most_pitch);
    const Vec3 pelvis = lerp(rig.position(body.legs.front().upper), rig.position(body.legs.back().upper), 0.5F);
    rotate_body(body, pose, euler_rotation({pitch, 0, 0}), pelvis);
    const float hanging = elevation_of(span_of(rig, tail));
    const float wanted = std::clamp(hanging + pitch, lowest_tail, std::max(hanging, 0.0F));
    rotate_joint(pose, tail.front(), {std::min(wanted - hanging - pitch, most_pitch / 2), 0, 0});
    steady_head(body, pose, {});
    // Arms that were modelled held out hang in front of the chest.
    for (const int side : {left_side, right_side}) {
        const int arm = rig.find(BodyPart::upper_arm, side);
        if (arm >= 0 && std::abs(rig.axes[arm].along.x) > 0.7F)
            aim_bone(rig, pose, arm, {0.45F * static_cast<float>(side), -0.8F, 0.2F});
    }
}

}  // namespace

Pose standing_pose(const NormalizedRig& body) {
    Pose pose = rest_pose(body.rig);
    const Form form = form_of(body);
    if (form == Form::upright) UpperBody(body).arms(pose, [](float) { return ArmPose{}; });
    // An insect's wings are stiff, and a body with no legs never alights.
    if (form != Form::many_legs && !body.legs.empty()) {
        for (const SidedChain& wing : chains_of(body.rig, {BodyPart::wing})) fold_wing(body, pose, wing);
    }
    if (is_theropod(body)) level_back(body, pose);
    return pose;
}

}  // namespace sinew::animation
