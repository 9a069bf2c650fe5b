// Voxels and geodesics, as callers from outside get them.
#pragma once

#include "sinew/method.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The voxels along a body that a caller from outside may ask for.
inline constexpr int coarsest_resolution = 8, finest_resolution = 400;

/// What `MethodContext` gives as `voxelize` and as `geodesics`, in the body's space.
VoxelBody voxel_body(const Volume& volume);
std::vector<float> joint_distances(Context& context, const Volume& volume, const Skeleton& skeleton,
                                   std::span<const std::uint32_t> voxels);

}  // namespace sinew
