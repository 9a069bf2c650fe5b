#include "skinning/deform_bones.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/rotation.hpp"

namespace sinew {
namespace {

/// Bone length over the distance from the head to the centroid of its skin. It is shorter if the axis is only a guess.
constexpr float known_axis_scale = 1.9F, guessed_axis_scale = 1.35F;

/// How far a guessed tail is blended from its skin's centroid toward the direction of the parent bone.
constexpr float parent_direction_bias = 0.3F;

/// A joint with several children gets a segment to their mean, and one this fraction of the way to each lateral child.
constexpr float branch_fraction = 0.4F;

/// A child this near the mirror plane, in body lengths, continues the spine.
constexpr float spine_width = 0.005F;

/// About 11°.
constexpr float collinear_cosine = 0.98F;

/// Each joint's local axis along its bone, or zeros if the skeleton follows no such convention. Blender uses +Y, 3ds
/// Max +X, and Maya often +X on one side and -X on the other.
std::vector<Vec3> bone_axes(const Skeleton& skeleton, const Csr<std::uint32_t>& children) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<Vec3> child_directions(joints.size());  // To an only child.
    for (std::size_t k = 0; k < joints.size(); ++k) {
        if (children[k].size() == 1)
            child_directions[k] = normalized(joints[children[k][0]].position - joints[k].position);
    }
    const auto known = std::ranges::count_if(child_directions, [](Vec3 direction) { return direction != Vec3{}; });
    for (const Vec3 local : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        std::vector<Vec3> axes(joints.size());
        std::vector<float> signs(joints.size());
        std::optional<Vec3> first;
        bool varies = false;  // Unrotated joints along a straight body agree by chance.
        int agreed = 0;
        float sign_sum = 0;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            axes[k] = rotate(joints[k].orientation, local);
            const float cosine = dot(axes[k], child_directions[k]);
            if (std::abs(cosine) < collinear_cosine) continue;
            sign_sum += signs[k] = std::copysign(1.0F, cosine);
            ++agreed;
            first = first.value_or(axes[k]);
            varies = varies || std::abs(dot(*first, axes[k])) < collinear_cosine;
        }
        if (!varies || 2 * agreed <= known) continue;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            if (signs[k] == 0)
                signs[k] = joints[k].parent < 0 ? std::copysign(1.0F, sign_sum) : signs[joints[k].parent];
            axes[k] = axes[k] * signs[k];
        }
        return axes;
    }
    return std::vector<Vec3>(joints.size());
}

/// For each `wanted` bone, the boundary voxels to which it is geodesically nearest. Near ties count, because past a
/// joint the parent bone is equally near.
std::vector<std::vector<Vec3>> nearest_skin(Backend& backend, const Volume& volume, std::span<const Bone> bones,
                                            const std::vector<bool>& wanted) {
    constexpr float tie_cells = 1.5F;
    std::vector<std::uint32_t> voxels;
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        if (volume.squared_depths[voxel] <= 1) voxels.push_back(voxel);
    }
    const std::vector<float> paths = path_lengths(backend, volume, bones, voxels);
    std::vector<std::vector<Vec3>> skin(bones.size());
    for (std::size_t k = 0; k < voxels.size(); ++k) {
        const std::span<const float> row(&paths[k * bones.size()], bones.size());
        const float limit = std::ranges::min(row) + tie_cells * volume.grid.spacing;
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            if (wanted[bone] && row[bone] <= limit) skin[bone].push_back(volume.centre(voxels[k]));
        }
    }
    return skin;
}

/// From `head` to the centre of the points that are not behind it.
Vec3 offset_to_centroid(std::span<const Vec3> points, Vec3 head, Vec3 forward) {
    Vec3 sum;
    float count = 0;
    for (const Vec3 point : points) {
        if (dot(point - head, forward) < 0) continue;
        sum += point - head;
        ++count;
    }
    return sum / std::max(count, 1.0F);
}

/// `segments` run from a joint to each of its children. `axis` may be zero.
void trim_branches(std::vector<Segment>& segments, Vec3 axis) {
    const Vec3 head = segments.front().head;
    Vec3 middle;
    bool continued = false;
    for (Segment& segment : segments) {
        middle += segment.tail / static_cast<float>(segments.size());
        if (dot(normalized(segment.tail - head), axis) > collinear_cosine) {
            continued = true;
        } else if (std::abs(segment.tail.x) > spine_width) {
            segment.tail = lerp(head, segment.tail, branch_fraction);
        }
    }
    if (!continued) segments.insert(segments.begin(), {head, middle});
}

}  // namespace

void guess_tails(Backend& backend, const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones) {
    const Csr<std::uint32_t> children = children_of(skeleton);
    const std::vector<Vec3> axes = bone_axes(skeleton, children);
    std::vector<bool> by_skin(bones.size());
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        const Joint& joint = skeleton.joints[bone.joint];
        const std::span<const std::uint32_t> child_joints = children[bone.joint];
        if (joint.tip || child_joints.size() == 1) continue;
        // Leaf children, such as a head's eyes and jaw, say little about where the bone's skin is.
        const auto leaves =
            std::ranges::count_if(child_joints, [&](std::uint32_t child) { return children[child].empty(); });
        by_skin[index] = child_joints.empty() || 2 * leaves > std::ssize(child_joints);
        if (child_joints.empty()) {
            bone.segments = {{joint.position, joint.position}};
        } else {
            trim_branches(bone.segments, axes[bone.joint]);
        }
    }
    const bool any = std::ranges::count(by_skin, true) > 0;
    const auto skin = any ? nearest_skin(backend, volume, bones, by_skin) : std::vector<std::vector<Vec3>>{};
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        if (by_skin[index]) {
            const Joint& joint = skeleton.joints[bone.joint];
            const Vec3 head = joint.position, axis = axes[bone.joint];
            const Vec3 parent_direction =
                joint.parent < 0 ? Vec3{} : normalized(head - skeleton.joints[joint.parent].position);
            const Vec3 direction = offset_to_centroid(skin[index], head, axis == Vec3{} ? parent_direction : axis);
            const Vec3 step =
                axis == Vec3{}
                    ? lerp(direction, parent_direction * length(direction), parent_direction_bias) * guessed_axis_scale
                    : axis * (dot(direction, axis) * known_axis_scale);
            if (children[bone.joint].empty()) bone.segments.clear();
            bone.segments.insert(bone.segments.begin(), {head, head + step});
        }
        bone.length = 0;
        for (const auto& [head, tail] : bone.segments) bone.length = std::max(bone.length, distance(head, tail));
    }
}

}  // namespace sinew
