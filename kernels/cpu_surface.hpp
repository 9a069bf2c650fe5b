// The CPU's implementations of the calls of backend.hpp that work on a welded surface. Their arguments have been
// checked.
#pragma once

#include "kernels/cpu_kernels.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew::cpu {

/// Fills in the surface's points, triangles, `shell_of` and `welded`.
std::vector<ShellMeasure> weld(std::span<const Vec3> points, std::span<const Triangle> triangles, BodySurface& surface);

/// Without their areas.
std::vector<ShellMeasure> shell_boxes(const BodySurface& surface, std::size_t count);

/// Completes a surface that `weld` began.
void place_body(const BodyQuery& query, BodySurface& surface);

PathTree deepest_paths(const SimdLoops& loops, const Voxels& solid, std::span<const std::uint32_t> squared_depths,
                       std::uint32_t root);

Inference infer(const SimdLoops& loops, const PointNetwork& network, std::span<const SurfaceSample> samples,
                std::span<const NetworkView> views);

/// Without its `upsampling`.
CoarseGraph coarsen(const SurfaceView& surface, const Voxels& solid, std::span<const std::uint32_t> squared_depths,
                    const CoarseningQuery& query);

/// `copied_from` is what `mirror_sources` gives.
Weights carry_up(const SimdLoops& loops, const Table& table, std::span<const Blend> blends,
                 std::span<const std::uint32_t> copied_from, int influences, const JointTable& joints);

// A part of `deepest_paths`.

/// The paths that lead from every voxel to one root.
struct VoxelPaths {
    std::vector<std::uint32_t> toward_root;  ///< For each voxel; all ones for the root and what it cannot reach.
    std::vector<std::uint32_t> reach;        ///< The length of each voxel's path, in the costs of grid.hpp.
};

PathTree trace_branches(const PaddedSolid& field, const VoxelPaths& paths,
                        std::span<const std::uint32_t> squared_depths, float spacing);

// The parts of `coarsen`.

/// For each point, the seed of its cluster.
std::vector<std::uint32_t> cluster_seeds(const SurfaceView& surface, const CoarseningQuery& query);

/// For each point, its barycentric coordinates in a triangle at its node, or failing that on one of its links.
std::vector<Blend> node_blends(const CoarseGraph& graph, std::span<const Vec3> points,
                               std::span<const std::uint32_t> node_of);

/// For each point, its mirror image or `no_index`.
std::vector<std::uint32_t> mirror_points(const SurfaceView& surface, std::span<const std::uint32_t> shell_sizes);

/// For each point, the one whose weights it may take, or `no_index`.
std::vector<std::uint32_t> mirror_sources(std::span<const Vec3> points, std::span<const std::uint32_t> mirrors);

}  // namespace sinew::cpu
