#include "skeleton/plausibility/main_limbs.hpp"

namespace sinew {

std::vector<MainLimb> main_limbs(const Rig& rig) {
    using enum BodyPart;
    std::vector<MainLimb> limbs;
    const auto add_pair = [&](skeleton::LimbKind kind, const std::string& name, std::array<BodyPart, 3> parts) {
        for (const int side : {left_side, right_side}) {
            const bool left = side == left_side;
            MainLimb& limb = limbs.emplace_back(MainLimb{kind, left ? 0U : 1U, (left ? "left " : "right ") + name});
            for (std::size_t k = 0; k < parts.size(); ++k) {
                limb.roles[k] = {parts[k], side};
                limb.joints[k] = rig.find(limb.roles[k]);
            }
        }
    };
    const bool four_legs = rig.plan == Plan::quadruped, arms = four_legs || rig.plan == Plan::biped;
    if (arms || rig.plan == Plan::avian)
        add_pair(skeleton::LimbKind::leg, four_legs ? "hind leg" : "leg", {thigh, shin, foot});
    if (arms) add_pair(skeleton::LimbKind::arm, four_legs ? "foreleg" : "arm", {upper_arm, forearm, hand});
    return limbs;
}

std::vector<BoneLine> bone_segments(const Rig& rig) {
    std::vector<BoneLine> bones;
    for (int k = 0; k < std::ssize(rig.skeleton.joints); ++k) {
        const Joint& joint = rig.skeleton.joints[k];
        const Vec3 end = rig.axes.empty() ? joint.tip.value_or(joint.position) : rig.axes[k].end;
        if (joint.deforms) bones.push_back({k, joint.position, end});
        const int carrier = rig.axes.empty() ? joint.parent : rig.axes[k].carrier;
        if (carrier >= 0 && rig.skeleton.joints[carrier].deforms)
            bones.push_back({carrier, rig.position(carrier), joint.position});
    }
    return bones;
}

}  // namespace sinew
