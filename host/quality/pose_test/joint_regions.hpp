// The region that each joint deforms, and the shape of its weights at rest.
#pragma once

#include <algorithm>

#include "kernels/skin/trials.hpp"
#include "quality/pose_test/skinned_surface.hpp"

namespace sinew {

/// In body lengths. Thinner joints, such as fingers, cannot fail a rig by their deformation.
inline constexpr float min_significant_radius = 0.012F;

/// For each joint, the triangles that deform when it rotates, except those with an `excluded` point.
Csr<std::uint32_t> region_triangles(const SkinnedSurface& skinned, const std::vector<bool>& excluded = {});

/// One joint's region, as a separate mesh.
struct JointRegion {
    int joint = 0;
    std::vector<std::uint32_t> members;  ///< the welded points.
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<float> subtree_weights;
    Weights weights;
    Fold fold;
    std::vector<Surroundings> surroundings;
};

JointRegion make_region(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles);

/// As `MeasuredFold::noise`.
float weight_noise(const JointRegion& region);

/// `is_outside(point)` says whether a neighbour lies outside the region.
template <typename IsOutside>
Surroundings surroundings_of(std::span<const std::uint32_t> neighbours, const IsOutside& is_outside) {
    if (neighbours.size() < 3) return Surroundings::too_few;
    return std::ranges::any_of(neighbours, is_outside) ? Surroundings::partial : Surroundings::whole;
}

/// For the backend to measure, on a range of the regions' triangles.
FoldSite fold_site(const SkinnedSurface& skinned, int joint, std::size_t first_triangle, std::size_t end_triangle);

}  // namespace sinew
