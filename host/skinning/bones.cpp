#include "skinning/bones.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// The distance of an unreachable voxel, in body lengths: finite, but longer than any real path.
constexpr float unreachable_length = 100;

/// The part of a bone outside the solid is connected to it at up to this many evenly spaced points.
constexpr int exterior_samples = 5;

/// Where a bone that starts at `head` and runs along `direction` should end: one radius short of the skin.
Vec3 continued_tail(const Volume& volume, Vec3 head, Vec3 direction) {
    if (direction == Vec3{}) return head;
    const float step = volume.grid.spacing / 2;
    float extent = 0;
    while (volume.voxel_holding(head + direction * (extent + step)) != no_voxel) extent += step;
    return head + direction * std::max(0.0F, extent - volume.depth_at(head + direction * (extent / 2)));
}

void add_seeds(const Volume& volume, const Segment& segment, std::uint16_t source, std::vector<Seed>& seeds) {
    const float spacing = volume.grid.spacing;
    const auto add = [&](Vec3 point, std::uint32_t voxel) {
        const Vec3 centre = volume.centre(voxel);
        const float cells = distance(centre, point) / spacing;
        seeds.push_back({voxel, source, static_cast<std::uint16_t>(std::min(cells * face_step, unreached / 2.0F))});
    };
    const int steps = 1 + static_cast<int>(std::min(2 * distance(segment.head, segment.tail) / spacing, 4096.0F));
    for (int step = 0; step <= steps; ++step) {
        const Vec3 point = lerp(segment.head, segment.tail, static_cast<float>(step) / static_cast<float>(steps));
        if (const std::uint32_t voxel = volume.voxel_holding(point); voxel != no_voxel) {
            add(point, voxel);
        } else if (step % (1 + steps / exterior_samples) == 0 || step == steps) {
            add(point, volume.nearest_voxel(point));
        }
    }
}

}  // namespace

Vec3 Bone::nearest(Vec3 point) const {
    const Segment& segment = nearest_segment(point);
    return nearest_on_segment(point, segment.head, segment.tail);
}

const Segment& Bone::nearest_segment(Vec3 point) const {
    if (segments.size() == 1) return segments.front();
    return *std::ranges::min_element(segments, {}, [point](const Segment& segment) {
        return squared_length(nearest_on_segment(point, segment.head, segment.tail) - point);
    });
}

Csr<std::uint32_t> children_of(const Skeleton& skeleton) {
    return {skeleton.joints.size(), [&](const auto& add) {
                for (std::uint32_t index = 0; index < skeleton.joints.size(); ++index) {
                    if (const int parent = skeleton.joints[index].parent; parent >= 0) add(parent, index);
                }
            }};
}

std::vector<Bone> make_bones(const Skeleton& skeleton, const Volume& volume) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<std::vector<Segment>> to_children(joints.size());
    for (const Joint& joint : joints) {
        // No bone leads out to the top of a chain that hangs outside the body, or to a socket.
        const Role role = role_of(joint);
        if (joint.parent < 0 || (role.is_spring() && role.number == 1) || role.is(BodyPart::socket)) continue;
        to_children[joint.parent].push_back({joints[joint.parent].position, joint.position});
    }
    const bool any_deforms = std::ranges::any_of(joints, &Joint::deforms);
    std::vector<Bone> bones;
    std::vector<int> bone_at_or_above(joints.size(), -1);
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const Joint& joint = joints[index];
        if (joint.parent >= 0) bone_at_or_above[index] = bone_at_or_above[joint.parent];
        if (any_deforms ? !joint.deforms : index > 0) continue;

        Bone bone{static_cast<std::uint16_t>(index), bone_at_or_above[index], std::move(to_children[index])};
        if (joint.tip) {
            bone.segments = {{joint.position, *joint.tip}};
        } else if (bone.segments.empty()) {
            const Vec3 along = joint.parent < 0 ? Vec3{} : normalized(joint.position - joints[joint.parent].position);
            bone.segments = {{joint.position, continued_tail(volume, joint.position, along)}};
        }
        for (const Segment& segment : bone.segments) {
            bone.length = std::max(bone.length, distance(segment.head, segment.tail));
        }
        if (bone.parent >= 0) bones[bone.parent].ends_limb = false;
        bone_at_or_above[index] = static_cast<int>(bones.size());
        bones.push_back(std::move(bone));
    }
    return bones;
}

std::vector<Seed> bone_seeds(const Volume& volume, std::span<const Bone> bones) {
    std::vector<Seed> seeds;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        for (const Segment& segment : bones[bone].segments) {
            add_seeds(volume, segment, static_cast<std::uint16_t>(bone), seeds);
        }
    }
    return seeds;
}

std::vector<float> path_lengths(Backend& backend, const Volume& volume, std::span<const Bone> bones,
                                std::span<const std::uint32_t> voxels) {
    const std::vector<std::uint16_t> costs =
        backend.geodesics(*volume.solid, bone_seeds(volume, bones), static_cast<std::uint32_t>(bones.size()), voxels);
    const float unit = volume.grid.spacing / face_step;
    std::vector<float> lengths(costs.size());
    std::ranges::transform(costs, lengths.begin(), [unit](std::uint16_t cost) {
        return cost == unreached ? unreachable_length : static_cast<float>(cost) * unit;
    });
    return lengths;
}

Weights on_joints(Weights weights, std::span<const Bone> bones) {
    parallel_each(weights.joints.size(), 65536, [&](std::size_t slot) {
        weights.joints[slot] = weights.values[slot] > 0 ? bones[weights.joints[slot]].joint : 0;
    });
    return weights;
}

}  // namespace sinew
