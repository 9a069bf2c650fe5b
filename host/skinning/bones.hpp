// A skeleton as the line segments that skin can cling to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/csr.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// Methods take no point to be nearer to a bone than this, in body lengths, so that they may divide by the distance.
inline constexpr float least_distance = 1e-4F;

struct Segment {
    Vec3 head, tail;
};

/// What one joint moves. Each bone is one column of a solution.
struct Bone {
    std::uint16_t joint = 0;
    int parent = -1;                ///< The nearest bone above it, or -1.
    std::vector<Segment> segments;  ///< At least one. A segment may have no length.
    float length = 0;               ///< Of the longest segment.
    bool ends_limb = true;          ///< No bone carries on from its tail.

    [[nodiscard]] Vec3 head() const { return segments.front().head; }
    [[nodiscard]] Vec3 nearest(Vec3 point) const;
    [[nodiscard]] const Segment& nearest_segment(Vec3 point) const;
};

Csr<std::uint32_t> children_of(const Skeleton& skeleton);

/// A bone for each joint that deforms; if none does, one for the first joint. The bone of a leaf with no tip carries
/// on from its parent's, as far as the solid does.
std::vector<Bone> make_bones(const Skeleton& skeleton, const Volume& volume);

/// The length of the shortest path through the solid from each bone to each voxel, as voxels × bones, in body lengths.
/// A bone in the air is first walked straight to the solid. Good to about a cell and a tenth of the length.
std::vector<float> path_lengths(Backend& backend, const Volume& volume, std::span<const Bone> bones,
                                std::span<const std::uint32_t> voxels);

/// Renumbers weights on bones as weights on their joints.
Weights on_joints(Weights weights, std::span<const Bone> bones);

}  // namespace sinew
