#include "skinning/control_bones.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"
#include "skinning/bones.hpp"

namespace sinew {
namespace {

// In body lengths.
constexpr float air_gap = 0.025F;     // A joint this far from the solid is in the air.
constexpr float same_place = 0.004F;  // Joints this near are in one place.
constexpr float floor_height = 0.04F, least_rise = 0.1F;

bool named_as_control(const Joint& joint) {
    return name_has_word(joint.name, {"ik", "ctrl", "control", "pole", "target", "mch"});
}

bool in_the_air(const Volume& volume, Vec3 point) {
    return distance(point, volume.centre(volume.nearest_voxel(point))) > air_gap + volume.grid.spacing / 2;
}

/// The joint, and its bone if it says where that ends.
bool floats(const Volume& volume, const Joint& joint) {
    return in_the_air(volume, joint.position) &&
           (!joint.tip ||
            (in_the_air(volume, *joint.tip) && in_the_air(volume, lerp(joint.position, *joint.tip, 0.5F))));
}

/// For each joint, whether it stands at the bottom of the model and holds up hips: a joint well above it, from which at
/// least two limbs hang down again. The foot of a stalk does not.
std::vector<bool> floor_stands(const Skeleton& skeleton, const Surface& surface) {
    const std::vector<Joint>& joints = skeleton.joints;
    const Vec3 up = rotate(inverse(surface.frame.orientation), {0, 1, 0});  // As glTF has it.
    const Vec3 low = surface.box.low, high = surface.box.high;
    const float floor = dot(up, {up.x > 0 ? low.x : high.x, up.y > 0 ? low.y : high.y, up.z > 0 ? low.z : high.z});
    // The heights of the two lowest ends below each joint.
    std::vector<std::array<float, 2>> ends(joints.size(), {Box::far, Box::far});
    std::vector<bool> stands(joints.size());
    for (std::size_t index = joints.size(); index-- > 0;) {
        const Joint& joint = joints[index];
        if (ends[index][0] == Box::far) ends[index][0] = dot(joint.tip.value_or(joint.position), up);
        if (joint.parent < 0) continue;
        std::array<float, 2>& above = ends[joint.parent];
        for (const float end : ends[index]) above = {std::min(above[0], end), std::clamp(end, above[0], above[1])};

        const Vec3 base = joints[joint.parent].position, step = joint.position - base;
        const bool hips = dot(step, up) > std::max(least_rise, 0.7F * length(step)) &&
                          ends[index][1] < dot(joint.position, up) - least_rise / 2;
        const bool holds = hips || (stands[index] && length(step) < floor_height);
        if (holds && dot(base, up) < floor + floor_height) stands[joint.parent] = true;
    }
    return stands;
}

/// Roots that take no skin, and their children of the same kind.
std::vector<bool> idle_roots(const Skeleton& skeleton, const Csr<std::uint32_t>& children, const Surface& surface,
                             const Volume& volume) {
    const std::vector<Joint>& joints = skeleton.joints;
    const std::vector<bool> on_floor = floor_stands(skeleton, surface);
    std::vector<bool> idle(joints.size());
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const Joint& joint = joints[index];
        if ((joint.parent >= 0 && !idle[joint.parent]) || children[index].empty()) continue;
        const bool doubled = !joint.tip && children[index].size() == 1 &&
                             distance(joint.position, joints[children[index][0]].position) < same_place / 4;
        idle[index] = !joint.deforms || doubled || on_floor[index] || floats(volume, joint);
    }
    return idle;
}

/// For each joint, whether it is in the largest tree that is left without the idle roots. That tree is the body's.
std::vector<bool> main_tree(const Skeleton& skeleton, const std::vector<bool>& idle) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<std::size_t> top(joints.size()), size(joints.size());
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const int parent = joints[index].parent;
        top[index] = parent < 0 || idle[parent] ? index : top[parent];
        if (!idle[index]) ++size[top[index]];
    }
    const auto largest = static_cast<std::size_t>(std::ranges::max_element(size) - size.begin());
    std::vector<bool> within(joints.size());
    for (std::size_t index = 0; index < joints.size(); ++index) within[index] = top[index] == largest;
    return within;
}

}  // namespace

Skeleton without_controls(const Skeleton& skeleton, const Surface& surface, const Volume& volume) {
    const std::vector<Joint>& joints = skeleton.joints;
    const Csr<std::uint32_t> children = children_of(skeleton);
    const std::vector<bool> idle = idle_roots(skeleton, children, surface, volume), of_body = main_tree(skeleton, idle);
    const auto doubles_a_bone = [&](const Joint& joint) {
        for (std::size_t other = 0; other < joints.size(); ++other) {
            const bool is_bone =
                of_body[other] && joints[other].deforms && (joints[other].tip || !children[other].empty());
            if (is_bone && distance(joint.position, joints[other].position) < same_place) return true;
        }
        return false;
    };

    Skeleton kept = skeleton;
    std::vector<bool> carries(joints.size());  // Whether a bone lies below.
    const auto named = static_cast<std::size_t>(std::ranges::count_if(joints, named_as_control));
    const bool names_tell = 4 * named < 3 * joints.size();  // Else the word is the rig's own prefix.
    for (std::size_t index = joints.size(); index-- > 0;) {
        Joint& joint = kept.joints[index];
        const int parent = joint.parent;
        if (joint.deforms && joint.role.empty()) {
            const bool by_name = names_tell && named_as_control(joint);
            const bool adrift = !carries[index] && floats(volume, joint);
            const bool last = children[index].empty() && parent >= 0 && children[parent].size() == 1;
            const bool marks_end = last && of_body[index] && !by_name &&
                                   (adrift || (!joint.tip && name_has_word(joint.name, {"end", "leaf", "nub"})));
            const bool control = by_name || idle[index] || adrift || (!of_body[index] && doubles_a_bone(joint));
            joint.deforms = !control && !marks_end;
            if (control && !marks_end && !carries[index]) joint.parent = -1;
        }
        if (parent >= 0 && (joint.deforms || carries[index])) carries[parent] = true;
    }

    return std::ranges::any_of(kept.joints, &Joint::deforms) ? kept : skeleton;
}

}  // namespace sinew
