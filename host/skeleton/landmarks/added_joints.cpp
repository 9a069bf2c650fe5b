#include "skeleton/landmarks/added_joints.hpp"

#include <algorithm>
#include <optional>

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "skeleton/landmarks/pins.hpp"
#include "skeleton/trace/cross_section.hpp"

namespace sinew {
namespace {

constexpr std::array arm_parts{BodyPart::clavicle, BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand,
                               BodyPart::paw};
constexpr std::array leg_parts{BodyPart::pelvis, BodyPart::thigh, BodyPart::shin, BodyPart::foot, BodyPart::toe};

/// The joints that make a limb or a chain with `role`, from the body outward. `is_wanted` picks the optional ones.
template <typename Test>
std::vector<Role> line_with(Role role, std::span<const RolePin> pins, const Test& is_wanted) {
    std::vector<Role> line;
    for (const auto& parts : {arm_parts, leg_parts}) {
        if (std::ranges::count(parts, role.part) == 0) continue;
        for (const BodyPart part : parts) {
            const bool optional = part == parts.front() || part == parts.back();
            if (!optional || is_wanted(Role{part, role.side})) line.push_back({part, role.side});
        }
        return line;
    }
    int links = 0;
    for (const RolePin& pin : pins) links = std::max(links, pin.role.chain() == role.chain() ? pin.role.number : 0);
    for (int number = std::min(links, 1); number <= links; ++number)
        line.push_back({role.part, role.side, number, role.pair});
    return line;
}

int usual_parent(const Skeleton& skeleton, Role role) {
    if (role.is_finger() || role.is(BodyPart::socket)) return find_joint(skeleton, BodyPart::hand, role.side);
    if (role.is(BodyPart::tail, BodyPart::spine, BodyPart::pelvis, BodyPart::thigh)) return 0;
    const int head = find_joint(skeleton, BodyPart::head);
    if (role.is(BodyPart::neck) && head > 0) return skeleton.joints[head].parent;
    return role.is(BodyPart::jaw, BodyPart::eye, BodyPart::ear, BodyPart::antenna, BodyPart::trunk) ? head : -1;
}

/// The nearest bone of the trunk, or for what may grow from a limb, of the whole body.
int nearest_holder(const Skeleton& skeleton, Role role, Vec3 point) {
    const bool anywhere = role.is_spring() || role.is_finger() || role.is(BodyPart::feather, BodyPart::branch);
    int nearest = 0;
    float least = Box::far;
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Joint& joint = skeleton.joints[k];
        const bool of_trunk =
            role_of(joint).is(BodyPart::hips, BodyPart::spine, BodyPart::neck, BodyPart::head, BodyPart::tail);
        const float gap = distance(point, nearest_on_segment(point, joint.position, bone_end(skeleton, k)));
        if ((anywhere || of_trunk) && gap < least) std::tie(least, nearest) = std::pair(gap, k);
    }
    return nearest;
}

/// Fills the gaps in `places`, whose last is the tip, and of which at least one is known. `anchor` is on the parent
/// bone.
std::vector<Vec3> spaced_out(const std::vector<std::optional<Vec3>>& places, Vec3 anchor, const Volume& volume) {
    constexpr float anchor_step = -0.5F;  // A limb's root is about half a bone from the spine.
    constexpr float least_bone = 0.01F;   // Body lengths.
    std::vector<Vec3> corners;
    Vec3 from = anchor, bone;
    float step = anchor_step;
    for (std::size_t k = 0; k < places.size(); ++k) {
        const std::optional<Vec3> place = places[k];
        if (!place) continue;
        bone = (*place - from) / (static_cast<float>(k) - step);
        while (corners.size() < k)
            corners.push_back(back_in_solid(volume, from + bone * (static_cast<float>(corners.size()) - step), bone));
        corners.push_back(from = *place);
        step = static_cast<float>(k);
    }
    const Vec3 heading = squared_length(bone) > 0 ? normalized(bone) : Vec3{0, 1, 0};
    const auto left = static_cast<float>(places.size() - corners.size());
    const float each = std::max(run_inside(volume, from, heading, 2 * left * length(bone)) / left, least_bone);
    while (corners.size() < places.size()) corners.push_back(corners.back() + heading * each);
    return corners;
}

/// With the hinges of docs/skeletons.md: an elbow closes forward, a knee backward, and a fin or a wing downward.
Quat axes_of_new_bone(Role role, Vec3 bone, const Stance& stance) {
    const Vec3 y = squared_length(bone) > 0 ? normalized(bone) : stance.up;
    Vec3 hinge = stance.left();
    if (role.side != 0 && std::ranges::count(leg_parts, role.part) == 0) {
        const Vec3 across = cross(y, std::ranges::count(arm_parts, role.part) > 0 ? stance.forward : -stance.up);
        if (length(across) > 0.3F) hinge = across;
    }
    hinge -= y * dot(hinge, y);
    const Vec3 x = length(hinge) > 0.01F ? normalized(hinge) : perpendicular(y);
    return rotation_to_axes(x, y, cross(x, y));
}

void add_line(Skeleton& skeleton, const std::vector<Role>& line, std::span<const RolePin> pins, const Stance& stance,
              const Volume& volume) {
    std::vector<std::optional<Vec3>> places(line.size() + 1);
    std::optional<Vec3> first;
    for (std::size_t k = 0; k < line.size(); ++k) {
        if (const int joint = find_joint(skeleton, line[k]); joint >= 0) places[k] = skeleton.joints[joint].position;
        if (const auto pin = std::ranges::find(pins, line[k], &RolePin::role); pin != pins.end())
            places[k] = pin->position;
        if (!first) first = places[k];
    }
    const Vec3 start = first.value_or(Vec3{});
    int parent = usual_parent(skeleton, line[0]);
    if (parent < 0) parent = nearest_holder(skeleton, line[0], start);
    const std::vector<Vec3> corners = spaced_out(
        places, nearest_on_segment(start, skeleton.joints[parent].position, bone_end(skeleton, parent)), volume);
    for (std::size_t k = 0; k < line.size(); ++k) {
        const int joint = find_joint(skeleton, line[k]), added = static_cast<int>(skeleton.joints.size());
        if (joint >= 0) {
            parent = joint;
            continue;
        }
        // A joint that is put into a line takes over what came next there.
        const bool in_line = k > 0 || line[k].is(BodyPart::spine, BodyPart::neck);
        int next = in_line ? next_in_line(skeleton, parent) : -1;
        if (next < 0 && k + 1 < line.size()) next = find_joint(skeleton, line[k + 1]);
        const Vec3 end = next >= 0 && k + 1 == line.size() ? skeleton.joints[next].position : corners[k + 1];
        skeleton.joints.push_back(
            {line[k].text(), line[k].text(), parent, corners[k], axes_of_new_bone(line[k], end - corners[k], stance)});
        if (next < 0) skeleton.joints[added].tip = end;
        if (in_line) {
            skeleton.joints[parent].tip.reset();
            aim_joint(skeleton.joints[parent], corners[k]);
        }
        if (next >= 0) skeleton = with_parent(std::move(skeleton), next, added);
        parent = find_joint(skeleton, line[k]);
    }
}

}  // namespace

Skeleton with_added_joints(Skeleton skeleton, std::span<const RolePin> pins, const Stance& stance,
                           const Volume& volume) {
    const auto is_wanted = [&](Role role) {
        return find_joint(skeleton, role) >= 0 || std::ranges::count(pins, role, &RolePin::role) > 0;
    };
    // In the order of `BodyPart`, a hand comes before its fingers and a wing before its feathers.
    std::vector<RolePin> ordered(pins.begin(), pins.end());
    std::ranges::stable_sort(ordered, {}, [](const RolePin& pin) { return pin.role.part; });
    for (const RolePin& pin : ordered) {
        if (find_joint(skeleton, pin.role) < 0)
            add_line(skeleton, line_with(pin.role, pins, is_wanted), pins, stance, volume);
    }
    return skeleton;
}

Skeleton with_chain_ended(const Skeleton& skeleton, Role last) {
    std::vector<bool> unwanted;
    for (const Joint& joint : skeleton.joints) {
        const Role role = role_of(joint);
        unwanted.push_back(role.chain() == last.chain() && role.number > last.number);
    }
    return without_joints(skeleton, unwanted);
}

Skeleton with_parent(Skeleton skeleton, int joint, int parent) {
    skeleton.joints[joint].parent = parent;
    return in_tree_order(skeleton.joints);
}

}  // namespace sinew
