#include "skeleton/equipment/arm_span.hpp"

#include <algorithm>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/landmarks/pins.hpp"

namespace sinew {
namespace {

/// The place in the solid that is this far along the arm from its shoulder.
Vec3 along_arm(const ArmSpan& arm, const Volume& volume, float along) {
    const float upper = distance(arm.shoulder, arm.elbow);
    const Vec3 point = along < upper ? arm.shoulder + normalized(arm.elbow - arm.shoulder) * along
                                     : arm.elbow + normalized(arm.wrist - arm.elbow) * (along - upper);
    return volume.voxel_holding(point) != no_voxel ? point : volume.centre(volume.nearest_voxel(point));
}

}  // namespace

std::optional<ArmSpan> arm_span(const Skeleton& skeleton, int side) {
    const int upper = find_joint(skeleton, BodyPart::upper_arm, side),
              hand = find_joint(skeleton, BodyPart::hand, side),
              forearm = find_joint(skeleton, BodyPart::forearm, side);
    if (upper < 0 || forearm < 0 || hand < 0) return {};
    ArmSpan arm{skeleton.joints[upper].position, skeleton.joints[forearm].position, skeleton.joints[hand].position,
                bone_end(skeleton, hand)};
    for (const Joint& joint : skeleton.joints) {
        if (!joint.tip || distance(*joint.tip, arm.wrist) <= distance(arm.tip, arm.wrist)) continue;
        if (const Role role = role_of(joint); role.is_finger() && role.side == side) arm.tip = *joint.tip;
    }
    return arm;
}

std::optional<Skeleton> with_arm_shortened(const Skeleton& skeleton, const Volume& volume, int side) {
    constexpr float least_excess = 0.05F;  // Body lengths. The fit of one arm strays by less.
    constexpr float longer = 1.12F;        // A bone that is this much longer than its twin is moved.
    const std::optional<ArmSpan> own = arm_span(skeleton, side), twin = arm_span(skeleton, -side);
    const int hips = find_joint(skeleton, BodyPart::hips);
    if (!own || !twin || hips < 0 || own->whole() - twin->whole() < std::max(least_excess, 0.4F * twin->hand()))
        return {};
    // A stump says nothing of the other arm.
    if (twin->whole() < distance(skeleton.joints[hips].position, twin->shoulder)) return {};

    ArmSpan arm = *own;
    const float upper = distance(twin->shoulder, twin->elbow);
    if (own->to_wrist() > longer * twin->to_wrist()) {
        arm.wrist = along_arm(*own, volume, twin->to_wrist());
        if (distance(own->shoulder, own->elbow) > longer * upper) arm.elbow = along_arm(*own, volume, upper);
    }
    const Vec3 straight_on = normalized(arm.wrist - arm.elbow) * twin->hand();
    const bool straight = volume.voxel_holding(arm.wrist + straight_on / 2) != no_voxel;
    arm.tip = arm.wrist + (straight ? straight_on : normalized(own->tip - arm.wrist) * twin->hand());

    Skeleton shortened = skeleton;
    const auto place = [&](BodyPart part, Vec3 head, Vec3 tail) {
        Joint& joint = shortened.joints[find_joint(skeleton, part, side)];
        joint.position = head;
        aim_joint(joint, tail);
    };
    place(BodyPart::upper_arm, arm.shoulder, arm.elbow);
    place(BodyPart::forearm, arm.elbow, arm.wrist);
    place(BodyPart::hand, arm.wrist, arm.tip);
    std::vector<bool> fingers;
    fingers.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints)
        fingers.push_back(role_of(joint).is_finger() && role_of(joint).side == side);
    shortened = without_joints(shortened, fingers);
    shortened.joints[find_joint(shortened, BodyPart::hand, side)].tip = arm.tip;
    return shortened;
}

}  // namespace sinew
