#include "skinning/bone_tails.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/rotation.hpp"

namespace sinew {
namespace {

/// A tail lies this many times as far from its head as the centre of its skin does: along a known axis, and along a
/// guessed one, which may be wrong.
constexpr float axis_reach = 1.9F, guess_reach = 1.35F;

/// A guessed tail leans this much from the centre of its skin toward the line of its parent's bone.
constexpr float onward_share = 0.3F;

/// A joint with several children runs to their middle, and this share of the way to each one at the side.
constexpr float branch_share = 0.4F;

/// A child this near the mirror plane, in body lengths, carries on the spine.
constexpr float spine_width = 0.005F;

/// Two directions with at least this cosine, about 11°, are in line.
constexpr float in_line = 0.98F;

/// Each joint's own axis that runs along its bone, or zeros if the skeleton has no such habit. Blender's bones run
/// along +Y, 3ds Max's along +X, and many of Maya's along +X on one side and -X on the other.
std::vector<Vec3> bone_axes(const Skeleton& skeleton, const Csr<std::uint32_t>& children) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<Vec3> ways(joints.size());  // To an only child.
    for (std::size_t k = 0; k < joints.size(); ++k) {
        if (children[k].size() == 1) ways[k] = normalized(joints[children[k][0]].position - joints[k].position);
    }
    const auto known = std::ranges::count_if(ways, [](Vec3 way) { return way != Vec3{}; });
    for (const Vec3 local : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        std::vector<Vec3> axes(joints.size());
        std::vector<float> signs(joints.size());
        std::optional<Vec3> first;
        bool turned = false;  // Unturned joints along a straight body agree by chance.
        int agreed = 0;
        float lean = 0;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            axes[k] = rotate(joints[k].orientation, local);
            const float cosine = dot(axes[k], ways[k]);
            if (std::abs(cosine) < in_line) continue;
            lean += signs[k] = std::copysign(1.0F, cosine);
            ++agreed;
            first = first.value_or(axes[k]);
            turned = turned || std::abs(dot(*first, axes[k])) < in_line;
        }
        if (!turned || 2 * agreed <= known) continue;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            if (signs[k] == 0) signs[k] = joints[k].parent < 0 ? std::copysign(1.0F, lean) : signs[joints[k].parent];
            axes[k] = axes[k] * signs[k];
        }
        return axes;
    }
    return std::vector<Vec3>(joints.size());
}

/// For each bone that is `wanted`, the outermost voxels that no other bone is nearer to, by paths through the solid.
/// Beyond a joint, its parent's bone is as near as it is, so near ties count too.
std::vector<std::vector<Vec3>> skin_of(Backend& backend, const Volume& volume, std::span<const Bone> bones,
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
        const float bar = std::ranges::min(row) + tie_cells * volume.grid.spacing;
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            if (wanted[bone] && row[bone] <= bar) skin[bone].push_back(volume.centre(voxels[k]));
        }
    }
    return skin;
}

/// From `head` to the centre of the points that are not behind it.
Vec3 way_to_centre(std::span<const Vec3> points, Vec3 head, Vec3 ahead) {
    Vec3 sum;
    float count = 0;
    for (const Vec3 point : points) {
        if (dot(point - head, ahead) < 0) continue;
        sum += point - head;
        ++count;
    }
    return sum / std::max(count, 1.0F);
}

/// `segments` run from a joint to each of its children. `axis` may be zero.
void trim_branches(std::vector<Segment>& segments, Vec3 axis) {
    const Vec3 head = segments.front().head;
    Vec3 middle;
    bool carried_on = false;
    for (Segment& segment : segments) {
        middle += segment.tail / static_cast<float>(segments.size());
        if (dot(normalized(segment.tail - head), axis) > in_line) {
            carried_on = true;
        } else if (std::abs(segment.tail.x) > spine_width) {
            segment.tail = lerp(head, segment.tail, branch_share);
        }
    }
    if (!carried_on) segments.insert(segments.begin(), {head, middle});
}

}  // namespace

void guess_tails(Backend& backend, const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones) {
    const Csr<std::uint32_t> children = children_of(skeleton);
    const std::vector<Vec3> axes = bone_axes(skeleton, children);
    std::vector<bool> by_skin(bones.size());
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        const Joint& joint = skeleton.joints[bone.joint];
        const std::span<const std::uint32_t> own = children[bone.joint];
        if (joint.tip || own.size() == 1) continue;
        // Children that end at once are features, such as a head's eyes and jaw, and say little of where its flesh is.
        const auto features = std::ranges::count_if(own, [&](std::uint32_t child) { return children[child].empty(); });
        by_skin[index] = own.empty() || 2 * features > std::ssize(own);
        if (own.empty()) {
            bone.segments = {{joint.position, joint.position}};
        } else {
            trim_branches(bone.segments, axes[bone.joint]);
        }
    }
    const bool any = std::ranges::count(by_skin, true) > 0;
    const auto skin = any ? skin_of(backend, volume, bones, by_skin) : std::vector<std::vector<Vec3>>{};
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        if (by_skin[index]) {
            const Joint& joint = skeleton.joints[bone.joint];
            const Vec3 head = joint.position, axis = axes[bone.joint];
            const Vec3 onward = joint.parent < 0 ? Vec3{} : normalized(head - skeleton.joints[joint.parent].position);
            const Vec3 way = way_to_centre(skin[index], head, axis == Vec3{} ? onward : axis);
            const Vec3 step = axis == Vec3{} ? lerp(way, onward * length(way), onward_share) * guess_reach
                                             : axis * (dot(way, axis) * axis_reach);
            if (children[bone.joint].empty()) bone.segments.clear();
            bone.segments.insert(bone.segments.begin(), {head, head + step});
        }
        bone.length = 0;
        for (const auto& [head, tail] : bone.segments) bone.length = std::max(bone.length, distance(head, tail));
    }
}

}  // namespace sinew
