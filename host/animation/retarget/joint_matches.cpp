#include "animation/retarget/joint_matches.hpp"

#include <algorithm>
#include <cmath>

#include "animation/backbone.hpp"
#include "rig/role.hpp"
#include "rig/t_pose.hpp"

namespace sinew::animation {
namespace {

/// The joint that the legs hang on, whatever it was called.
int pelvis_of(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    const int left = rig.find(BodyPart::thigh, left_side), right = rig.find(BodyPart::thigh, right_side);
    for (int joint = right < 0 ? -1 : left; joint >= 0; joint = rig.axes[joint].carrier) {
        if (rig.carries(joint, right)) return rig.carries(body.hips, joint) ? joint : body.hips;
    }
    return body.hips;
}

/// The numbered chain that this role belongs to, less any joints that carry the pelvis.
std::vector<int> chain_with(const NormalizedRig& body, Role role) {
    std::vector<int> chain = body.rig.chain(role.part, role.side, role.pair);
    const int pelvis = pelvis_of(body);
    std::erase_if(chain, [&](int joint) { return body.rig.carries(joint, pelvis); });
    return chain;
}

JointMatch match_in_chain(const NormalizedRig& source, const NormalizedRig& target, int joint, Role role) {
    const std::vector<int> ours = chain_with(target, role);
    const auto index = static_cast<std::size_t>(std::ranges::find(ours, joint) - ours.begin());
    if (index == ours.size()) return {};
    // Without a name or a thumb to identify it, a lone chain on a hand may be a socket for a sword.
    const bool guessed = source.rig.source == RoleSource::structure;
    if (role.is_finger() && guessed && source.rig.find(BodyPart::thumb, role.side, 1) < 0) return {};
    std::vector<int> theirs = chain_with(source, role);
    if (theirs.empty() && role.is_finger() && !role.is(BodyPart::thumb)) {
        role.part = BodyPart::middle;
        theirs = chain_with(source, role);
    }
    if (const int head = source.rig.find(BodyPart::head); theirs.empty() && role.is(BodyPart::neck) && head >= 0) {
        const float fraction = static_cast<float>(index + 1) / static_cast<float>(ours.size() + 1);
        return {source.rig.axes[head].carrier, head, fraction};
    }
    if (theirs.empty()) return {};
    if (role.is_finger()) return index < theirs.size() ? JointMatch{theirs[index], theirs[index]} : JointMatch{};
    // The last joints match. The others lie between those that are as far along, counting from the chain's carrier.
    const float along = static_cast<float>((index + 1) * theirs.size()) / static_cast<float>(ours.size());
    const auto after = static_cast<std::size_t>(std::ceil(along));
    const int before = after > 1 ? theirs[after - 2] : std::max(source.rig.axes[theirs[0]].carrier, 0);
    return {theirs[after - 1], before, static_cast<float>(after) - along};
}

JointMatch match_of(const NormalizedRig& source, const NormalizedRig& target, int joint) {
    const std::vector<Joint>& theirs = source.rig.skeleton.joints;
    const Role role = target.rig.role(joint);
    if (joint == target.hips) return {pelvis_of(source), pelvis_of(source)};
    if (target.rig.carries(joint, target.hips) || target.rig.axes[joint].driven) return {};
    if (role.number > 0) return match_in_chain(source, target, joint, role);
    int found = joint_with_role(source.rig.skeleton, target.rig.skeleton.joints[joint].role);
    const auto same_name = std::ranges::find(theirs, target.rig.skeleton.joints[joint].name, &Joint::name);
    if (role.empty() && same_name != theirs.end() && same_name->role.empty()) {
        found = static_cast<int>(same_name - theirs.begin());
    }
    return {found, found};
}

bool stands_on_toes(const NormalizedRig& body, int foot) {
    return std::ranges::any_of(body.legs, [&](const Leg& leg) { return leg.foot == foot && leg.on_toes; });
}

/// A snake's hips may be anywhere along it, and it may be modelled in any coil. So its bones match those that are as
/// far from the nose, and all are brought into line.
void match_backbones(const NormalizedRig& source, const NormalizedRig& target, std::vector<JointMatch>& matches) {
    std::vector<BackboneSegment> theirs = backbone_of(source).bones;
    std::ranges::sort(theirs, {}, &BackboneSegment::along_body);
    for (const BackboneSegment& bone : backbone_of(target).bones) {
        const auto next = std::ranges::lower_bound(theirs, bone.along_body, {}, &BackboneSegment::along_body);
        const BackboneSegment &after = next == theirs.end() ? theirs.back() : *next,
                              &before = next == theirs.begin() ? *next : *(next - 1);
        const float apart = after.along_body - before.along_body;
        const float fraction = apart > 0 ? (bone.along_body - before.along_body) / apart : 0;
        const Quat straight = mix_rotations(straightening(before, 1), straightening(after, 1), fraction);
        matches[bone.joint] = {before.joint, after.joint, fraction, inverse(straight) * straightening(bone, 1)};
    }
    const int head = target.rig.find(BodyPart::head);
    for (const int joint : target.rig.order) {
        if (head >= 0 && target.rig.carries(head, joint)) matches[joint].alignment = matches[head].alignment;
    }
}

}  // namespace

std::vector<JointMatch> match_joints(const NormalizedRig& source, const NormalizedRig& target) {
    const bool bipeds = source.rig.plan == Plan::biped && target.rig.plan == Plan::biped;
    const std::vector<Quat> theirs = rotations_from_t_pose(source.rig.skeleton, {});
    const std::vector<Quat> ours = rotations_from_t_pose(target.rig.skeleton, {});
    std::vector<JointMatch> matches(target.rig.size());
    for (const int joint : target.rig.order) {
        JointMatch& match = matches[joint] = match_of(source, target, joint);
        if (match.first < 0) continue;
        const Role role = target.rig.role(joint);
        const int carrier = target.rig.axes[joint].carrier;
        // A trunk, a head or a flat foot keeps its own build: only limbs are brought into line.
        if (bipeds) match.alignment = theirs[match.first] * inverse(ours[joint]);
        if (role.empty() && carrier >= 0) match.alignment = matches[carrier].alignment;
        const bool third_bone = stands_on_toes(target, joint) && stands_on_toes(source, match.first);
        if (!third_bone &&
            !role.is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::thigh, BodyPart::shin, BodyPart::wing))
            continue;
        const Vec3 along = rotate(match.alignment, target.rig.axes[joint].along);
        match.alignment = rotation_between(along, source.rig.axes[match.first].along) * match.alignment;
    }
    if (source.rig.plan == Plan::serpentine && target.rig.plan == Plan::serpentine)
        match_backbones(source, target, matches);
    return matches;
}

}  // namespace sinew::animation
