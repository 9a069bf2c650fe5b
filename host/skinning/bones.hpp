// A skeleton as line segments, and geodesic distances from them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/csr.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// Distances to bones are clamped to this, in body lengths, so that methods can divide by them.
inline constexpr float min_bone_distance = 1e-4F;

struct Segment {
    Vec3 head, tail;
};

/// The segments of one deforming joint. Each bone is one column of a weight table.
struct Bone {
    std::uint16_t joint = 0;
    int parent = -1;                ///< The nearest bone above it, or -1.
    std::vector<Segment> segments;  ///< At least one. A segment may have no length.
    float length = 0;               ///< Of the longest segment.
    bool ends_limb = true;          ///< It has no child bone.

    [[nodiscard]] Vec3 head() const { return segments.front().head; }
    [[nodiscard]] Vec3 nearest(Vec3 point) const;
    [[nodiscard]] const Segment& nearest_segment(Vec3 point) const;
};

Csr<std::uint32_t> children_of(const Skeleton& skeleton);

/// A bone for each deforming joint, or for the first joint if none deforms. A leaf without a tip continues its parent's
/// direction to the end of the solid.
std::vector<Bone> make_bones(const Skeleton& skeleton, const Volume& volume);

/// Where the paths from each bone begin. A bone outside the solid is first connected to it in a straight line.
std::vector<Seed> bone_seeds(const Volume& volume, std::span<const Bone> bones);

/// Geodesic distances through the solid, as voxels × bones, in body lengths. Accurate to about one cell plus 10%.
std::vector<float> path_lengths(Backend& backend, const Volume& volume, std::span<const Bone> bones,
                                std::span<const std::uint32_t> voxels);

/// Maps bone indices to joint indices.
Weights on_joints(Weights weights, std::span<const Bone> bones);

}  // namespace sinew
