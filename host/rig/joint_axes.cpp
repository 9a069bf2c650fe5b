#include "rig/joint_axes.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"

namespace sinew {
namespace {

/// A leaf's bone runs to its tip, or else through the middle of its skin.
Vec3 leaf_end(const Rig& rig, const SkinBounds& bounds, int joint) {
    const Joint& leaf = rig.skeleton.joints[joint];
    if (leaf.tip) return *leaf.tip;
    const SkinPatch& skin = bounds.own[joint];
    if (skin.share > 0 && !(skin.centre == leaf.position)) return lerp(leaf.position, skin.centre, 2);
    return leaf.parent < 0 ? leaf.position : lerp(rig.position(leaf.parent), leaf.position, 1.5F);
}

/// The leaf, two or more levels below the joint's parent, whose bone ends at the joint; or -1.
int leg_ending_at(const Rig& rig, const SkinBounds& bounds, const std::vector<bool>& branches, int joint) {
    const Vec3 place = rig.position(joint);
    const int parent = rig.axes[joint].carrier;
    int best = -1;
    float least = 0.5F;  // Of the leaf's length.
    for (int leaf = 0; leaf < static_cast<int>(rig.size()); ++leaf) {
        if (branches[leaf] || bounds.own[leaf].share == 0) continue;
        const Vec3 start = rig.position(leaf), end = leaf_end(rig, bounds, leaf);
        const float span = distance(start, end), gap = distance(end, place);
        if (!(gap < least * span) || dot(start - place, rig.up) < 0.3F * span) continue;
        const int above = rig.axes[leaf].carrier;
        if (above < 0 || above == parent || rig.carries(joint, leaf)) continue;
        if (parent >= 0 && (!rig.carries(parent, leaf) || rig.skeleton.joints[leaf].parent == parent)) continue;
        if (parent >= 0 && distance(rig.position(parent), place) < 2 * gap) continue;
        least = gap / span;
        best = leaf;
    }
    return best;
}

/// How surely the bone of `joint` leads to `child`, by their roles.
int succession(Role joint, Role child) {
    if (joint.empty() || child.empty()) return 0;
    if (joint.side != child.side) return -1;
    if (joint.part == child.part && !joint.is(BodyPart::other)) return joint.pair == child.pair ? 3 : 0;
    if (joint.is(BodyPart::head)) return -1;
    if (joint.is(BodyPart::hand) && child.is(BodyPart::thumb)) return -1;
    const bool main =
        child.is(BodyPart::spine, BodyPart::neck, BodyPart::head, BodyPart::upper_arm, BodyPart::forearm,
                 BodyPart::hand, BodyPart::middle, BodyPart::paw, BodyPart::shin, BodyPart::foot, BodyPart::toe);
    return main ? 2 : (child.is(BodyPart::tail) ? 0 : 1);
}

Vec3 across(Vec3 wanted, Vec3 along) {
    return wanted - along * dot(wanted, along);
}

/// The hinge about which `along` turns toward `first`; or toward `second`, if it nearly points along `first`.
Vec3 hinge_toward(Vec3 along, Vec3 first, Vec3 second) {
    const Vec3 hinge = cross(along, first);
    return normalized(length(hinge) > 0.35F ? hinge : cross(along, second));
}

/// The one hinge of an arm or a leg. A clear bend at rest shows it; a straight limb bends toward `toward`.
Vec3 limb_hinge(const Rig& rig, int upper, int lower, Vec3 toward) {
    constexpr float clear_bend = 0.42F;  // The sine of 25°.
    const Vec3 along = rig.axes[lower >= 0 ? lower : upper].along;
    const Vec3 first = rig.axes[upper >= 0 ? upper : lower].along;
    const Vec3 usual = hinge_toward(normalized(first + along), toward, rig.up), bend = cross(first, along);
    if (length(bend) < clear_bend) return usual;
    // A bird's shown knee is its ankle, and bends the other way.
    return normalized(dot(normalized(bend), usual) < -0.5F ? -bend : bend);
}

/// The way that the palm faces: by the spread of the knuckles, or else down when the arm is held out.
Vec3 palm_of(const Rig& rig, int side) {
    const int hand = rig.find(BodyPart::hand, side), index = rig.find(BodyPart::index, side, 1);
    if (hand < 0) return -rig.up;
    const Vec3 along = rig.axes[hand].along;
    int last = rig.find(BodyPart::little, side, 1);
    if (last < 0) last = rig.find(BodyPart::ring, side, 1);
    if (index >= 0 && last >= 0) {
        const Vec3 palm = cross(along, rig.position(index) - rig.position(last)) * static_cast<float>(side);
        if (length(palm) > 0) return normalized(palm);
    }
    return rotate(rotation_between(rig.left() * static_cast<float>(side), along), -rig.up);
}

Vec3 hinge_of(const Rig& rig, int joint) {
    const Role role = rig.role(joint);
    const JointAxes& axes = rig.axes[joint];
    const auto on_side = [&](BodyPart part) { return rig.find(part, role.side > 0 ? left_side : right_side); };
    const auto of_limb = [&](int upper, int lower, Vec3 toward) {
        return upper < 0 && lower < 0 ? limb_hinge(rig, joint, -1, toward) : limb_hinge(rig, upper, lower, toward);
    };
    if (role.is(BodyPart::clavicle, BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand, BodyPart::paw)) {
        return of_limb(on_side(BodyPart::upper_arm), on_side(BodyPart::forearm), rig.forward);
    }
    if (role.is(BodyPart::thigh, BodyPart::shin, BodyPart::foot, BodyPart::toe)) {
        return of_limb(on_side(BodyPart::thigh), on_side(BodyPart::shin), -rig.forward);
    }
    if (role.is_finger()) {
        return hinge_toward(axes.along, palm_of(rig, role.side > 0 ? left_side : right_side), -rig.forward);
    }
    const bool in_limb = role.number > 1 && axes.carrier >= 0 && (role.side != 0 || role.pair != 0);
    if (in_limb) return rig.axes[axes.carrier].hinge;
    if (role.side == 0 && role.pair == 0 && !role.empty()) return rig.left();
    // Anything else closes downward, or inward if it hangs.
    const float side = dot(rig.position(joint) - rig.position(rig.order.front()), rig.left()) < 0 ? -1 : 1;
    return hinge_toward(axes.along, -rig.up, rig.left() * -side);
}

}  // namespace

void find_carriers(Rig& rig, const SkinBounds& bounds, bool adopt_feet) {
    constexpr float foot_height = 0.25F;  // Of the body's.
    const int count = static_cast<int>(rig.size());
    std::vector<bool> branches(count);
    for (int joint = 0; joint < count; ++joint) {
        const int parent = rig.axes[joint].carrier = rig.skeleton.joints[joint].parent;
        if (parent >= 0 && bounds.own[joint].share > 0) branches[parent] = true;
    }
    for (int joint = 0; adopt_feet && joint < count; ++joint) {
        if (bounds.own[joint].share == 0) continue;
        if (rig.position(joint).y - bounds.box.low.y > foot_height * bounds.box.size().y) continue;
        const int leg = leg_ending_at(rig, bounds, branches, joint);
        if (leg < 0) continue;
        rig.axes[joint].carrier = leg;
        branches[leg] = true;
    }
    std::vector<int> carriers(count);
    std::ranges::transform(rig.axes, carriers.begin(), &JointAxes::carrier);
    rig.order = parents_first(carriers);
}

void find_bones(Rig& rig, const SkinBounds& bounds) {
    const float least_length = 1e-4F * bounds.box.longest_side();
    // Each joint's rank as the next of its carrier: by the first role at or below it, then by the skin that it carries.
    std::vector<std::pair<int, float>> best(rig.size(), {-1, Box::far});
    std::vector<Role> roles(rig.size());
    for (JointAxes& axes : rig.axes) axes.next = -1;
    for (std::size_t k = rig.size(); k-- > 0;) {
        const int joint = rig.order[k], carrier = rig.axes[joint].carrier, next = rig.axes[joint].next;
        roles[joint] = rig.role(joint).empty() && next >= 0 ? roles[next] : rig.role(joint);
        if (carrier < 0 || rig.axes[joint].driven) continue;
        const Role above = rig.role(carrier);
        if (above.is(BodyPart::head)) continue;
        const std::pair rank(succession(above, roles[joint]), bounds.carried[joint].share);
        if (rank <= best[carrier] || (rank.first == 0 && rank.second == 0)) continue;
        best[carrier] = rank;
        rig.axes[carrier].next = joint;
    }
    for (const int joint : rig.order) {
        JointAxes& axes = rig.axes[joint];
        const Vec3 start = rig.position(joint);
        axes.end = axes.next >= 0 ? rig.position(axes.next) : leaf_end(rig, bounds, joint);
        if (distance(axes.end, start) <= least_length) axes.end = leaf_end(rig, bounds, joint);
        const Vec3 otherwise = axes.carrier >= 0 ? rig.axes[axes.carrier].along : rig.up;
        axes.along = distance(axes.end, start) > least_length ? normalized(axes.end - start) : otherwise;
    }
}

void find_hinges(Rig& rig) {
    constexpr float agreement = 0.7F;  // A cosine.
    for (const int joint : rig.order) {
        JointAxes& axes = rig.axes[joint];
        Vec3 hinge = across(hinge_of(rig, joint), axes.along);
        if (length(hinge) < 0.2F) hinge = hinge_toward(axes.along, rig.forward, -rig.up);
        axes.hinge = normalized(hinge);
        // In our own skeletons X is the hinge, unless an export profile chose other axes.
        const Vec3 own = across(rotate(rig.skeleton.joints[joint].orientation, {1, 0, 0}), axes.along);
        if (rig.source == RoleSource::notes && dot(own, axes.hinge) > agreement) axes.hinge = normalized(own);
    }
}

}  // namespace sinew
