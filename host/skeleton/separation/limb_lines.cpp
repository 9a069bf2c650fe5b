#include "skeleton/separation/limb_lines.hpp"

#include <algorithm>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

FreeLimb free_limb(const Skeleton& skeleton, int joint, bool biped, const Volume& volume) {
    const Joint& first = skeleton.joints[joint];
    const bool arm = role_of(first).is(BodyPart::upper_arm);
    const Vec3 end = bone_end(skeleton, joint);
    const float bone = distance(first.position, end);
    const bool four_legs = !biped && find_joint(skeleton, BodyPart::upper_arm, left_side) >= 0;
    const char* const kind = four_legs ? (arm ? "foreleg" : "hind leg") : (arm ? "arm" : "leg");
    // A beast's first bone lies inside its flank.
    FreeLimb limb{std::string(role_of(first).side == left_side ? "left " : "right ") + kind, joint, bone, 1.4F * bone,
                  1.2F * bone};
    if (!biped) return limb;
    // An armpit lies about the limb's radius from the joint, and a crotch somewhat farther.
    const float radius = volume.depth_at(lerp(first.position, end, 0.8F));
    limb.free_of_limbs =
        arm ? std::clamp(radius, 0.15F * bone, 0.6F * bone) : std::clamp(1.4F * radius, 0.3F * bone, 0.7F * bone);
    limb.free_of_trunk = arm ? limb.free_of_limbs : bone;
    return limb;
}

}  // namespace

bool LimbLines::should_be_clear(const Rod& rod, Vec3 place, const Rod& other) const {
    const FreeLimb& limb = limbs[rod.limb];
    return rod.along + distance(rod.head, place) > (other.limb < 0 ? limb.free_of_trunk : limb.free_of_limbs);
}

LimbLines limb_lines(const Skeleton& skeleton, Plan plan, const Volume& volume) {
    LimbLines lines;
    std::vector<int> limb_of(skeleton.joints.size(), -1);
    for (const Role role : limb_roots) {
        const int joint = find_joint(skeleton, role);
        if (joint < 0) continue;
        limb_of[joint] = static_cast<int>(lines.limbs.size());
        lines.limbs.push_back(free_limb(skeleton, joint, plan == Plan::biped, volume));
    }
    std::vector<float> along(skeleton.joints.size());
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Joint& joint = skeleton.joints[k];
        if (limb_of[k] < 0 && joint.parent >= 0) {
            limb_of[k] = limb_of[joint.parent];
            along[k] = along[joint.parent] + distance(skeleton.joints[joint.parent].position, joint.position);
        }
        const Role role = role_of(joint);
        if (!joint.deforms || role.is(BodyPart::eye, BodyPart::socket) || role.is_spring() ||
            (role.is_finger() && role.number > 1))
            continue;
        int last = k;  // A whole finger is one rod.
        while (role.is_finger() && next_in_line(skeleton, last) >= 0) last = next_in_line(skeleton, last);
        const Vec3 head = joint.position, tail = bone_end(skeleton, last);
        const auto radius = [&](float share) {
            return std::max(volume.depth_at(lerp(head, tail, share)), volume.grid.spacing);
        };
        // A limb's first joint lies in the trunk, and has the trunk's depth.
        const bool first = limb_of[k] >= 0 && along[k] == 0;
        lines.rods.push_back({k, limb_of[k], head, tail, radius(first ? 0.6F : 0.25F), radius(0.75F), along[k]});
    }
    return lines;
}

}  // namespace sinew
