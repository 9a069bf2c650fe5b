#include "skinning/deform_bones.hpp"

#include <algorithm>
#include <array>

#include "core/name_words.hpp"
#include "core/rotation.hpp"
#include "skinning/bones.hpp"

namespace sinew {
namespace {

// In body lengths.
constexpr float air_gap = 0.025F;  // A joint this far from the solid is outside it.
constexpr float coincident_distance = 0.004F;
constexpr float floor_height = 0.04F, min_rise = 0.1F;

bool named_as_control(const Joint& joint) {
    return name_has_word(joint.name, {"ik", "ctrl", "control", "pole", "target", "mch"});
}

bool is_outside(const Volume& volume, Vec3 point) {
    return distance(point, volume.centre(volume.nearest_voxel(point))) > air_gap + volume.grid.spacing / 2;
}

/// Whether the joint is outside the solid, along with its bone if it has a tip.
bool is_bone_outside(const Volume& volume, const Joint& joint) {
    return is_outside(volume, joint.position) &&
           (!joint.tip ||
            (is_outside(volume, *joint.tip) && is_outside(volume, lerp(joint.position, *joint.tip, 0.5F))));
}

/// For each joint, whether it is at floor level and the parent of hips: a joint well above it from which at least two
/// limbs descend. This excludes the base of a stalk.
std::vector<bool> floor_roots(const Skeleton& skeleton, const Surface& surface) {
    const std::vector<Joint>& joints = skeleton.joints;
    const Vec3 up = rotate(inverse(surface.frame.orientation), {0, 1, 0});  // glTF's up axis.
    const Vec3 low = surface.box.low, high = surface.box.high;
    const float floor = dot(up, {up.x > 0 ? low.x : high.x, up.y > 0 ? low.y : high.y, up.z > 0 ? low.z : high.z});
    // The heights of the two lowest ends below each joint.
    std::vector<std::array<float, 2>> ends(joints.size(), {Box::far, Box::far});
    std::vector<bool> on_floor(joints.size());
    for (std::size_t index = joints.size(); index-- > 0;) {
        const Joint& joint = joints[index];
        if (ends[index][0] == Box::far) ends[index][0] = dot(joint.tip.value_or(joint.position), up);
        if (joint.parent < 0) continue;
        std::array<float, 2>& above = ends[joint.parent];
        for (const float end : ends[index]) above = {std::min(above[0], end), std::clamp(end, above[0], above[1])};

        const Vec3 base = joints[joint.parent].position, step = joint.position - base;
        const bool hips = dot(step, up) > std::max(min_rise, 0.7F * length(step)) &&
                          ends[index][1] < dot(joint.position, up) - min_rise / 2;
        const bool supports_hips = hips || (on_floor[index] && length(step) < floor_height);
        if (supports_hips && dot(base, up) < floor + floor_height) on_floor[joint.parent] = true;
    }
    return on_floor;
}

/// Roots that should not deform, and chains of such joints below them.
std::vector<bool> non_deforming_roots(const Skeleton& skeleton, const Csr<std::uint32_t>& children,
                                      const Surface& surface, const Volume& volume) {
    const std::vector<Joint>& joints = skeleton.joints;
    const std::vector<bool> on_floor = floor_roots(skeleton, surface);
    std::vector<bool> non_deforming(joints.size());
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const Joint& joint = joints[index];
        if ((joint.parent >= 0 && !non_deforming[joint.parent]) || children[index].empty()) continue;
        const bool duplicate = !joint.tip && children[index].size() == 1 &&
                               distance(joint.position, joints[children[index][0]].position) < coincident_distance / 4;
        non_deforming[index] = !joint.deforms || duplicate || on_floor[index] || is_bone_outside(volume, joint);
    }
    return non_deforming;
}

/// For each joint, whether it is in the largest tree that remains without the non-deforming roots.
std::vector<bool> main_tree(const Skeleton& skeleton, const std::vector<bool>& non_deforming) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<std::size_t> top(joints.size()), size(joints.size());
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const int parent = joints[index].parent;
        top[index] = parent < 0 || non_deforming[parent] ? index : top[parent];
        if (!non_deforming[index]) ++size[top[index]];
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
    const std::vector<bool> non_deforming = non_deforming_roots(skeleton, children, surface, volume),
                            in_main_tree = main_tree(skeleton, non_deforming);
    const auto duplicates_a_bone = [&](const Joint& joint) {
        for (std::size_t other = 0; other < joints.size(); ++other) {
            const bool is_bone =
                in_main_tree[other] && joints[other].deforms && (joints[other].tip || !children[other].empty());
            if (is_bone && distance(joint.position, joints[other].position) < coincident_distance) return true;
        }
        return false;
    };

    Skeleton kept = skeleton;
    std::vector<bool> has_bone_below(joints.size());
    const auto named = static_cast<std::size_t>(std::ranges::count_if(joints, named_as_control));
    const bool trust_names = 4 * named < 3 * joints.size();  // Otherwise it is a prefix of the whole rig.
    for (std::size_t index = joints.size(); index-- > 0;) {
        Joint& joint = kept.joints[index];
        const int parent = joint.parent;
        if (joint.deforms && joint.role.empty()) {
            const bool by_name = trust_names && named_as_control(joint);
            const bool floating = !has_bone_below[index] && is_bone_outside(volume, joint);
            const bool last = children[index].empty() && parent >= 0 && children[parent].size() == 1;
            const bool marks_end = last && in_main_tree[index] && !by_name &&
                                   (floating || (!joint.tip && name_has_word(joint.name, {"end", "leaf", "nub"})));
            const bool control =
                by_name || non_deforming[index] || floating || (!in_main_tree[index] && duplicates_a_bone(joint));
            joint.deforms = !control && !marks_end;
            if (control && !marks_end && !has_bone_below[index]) joint.parent = -1;
        }
        if (parent >= 0 && (joint.deforms || has_bone_below[index])) has_bone_below[parent] = true;
    }

    return std::ranges::any_of(kept.joints, &Joint::deforms) ? kept : skeleton;
}

}  // namespace sinew
