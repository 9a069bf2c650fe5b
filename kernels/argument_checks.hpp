// What every backend requires of its arguments. A kernel indexes without checks, so a caller's mistake must stop here.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/backend.hpp"

namespace sinew {

/// Throws `ErrorKind::internal` unless the condition holds.
void require_argument(bool condition, const char* cause);

/// A backend's own type for the `mesh` of a `CoarseGraph`.
template <typename Graph>
const Graph& graph_of(const StagedMesh& mesh) {
    require_argument(dynamic_cast<const Graph*>(&mesh) != nullptr, "a mesh is not a graph that this backend made");
    return static_cast<const Graph&>(mesh);
}

void check_mesh(std::size_t points, std::span<const Triangle> triangles);
void check_grid(const Grid& grid, std::span<const std::uint32_t> extra_cells);
void check_paths(std::size_t voxels, std::span<const Seed> seeds, std::uint32_t sources,
                 std::span<const std::uint32_t> probes);
void check_sources(std::size_t voxels, std::size_t nodes, const SourceQuery& query);
void check_relaxation(const Relaxation& problem);
void check_system(const LinearSystem& system);
void check_table(std::size_t values, std::uint32_t columns);
void check_blends(std::uint32_t rows, std::uint32_t columns, std::span<const Blend> vertices, int influences);
void check_poses(std::size_t points, const Weights& weights, std::size_t transforms, std::uint32_t joints);
void check_bones(std::size_t points, const Weights& weights, const BoneQuery& query);
void check_trials(std::size_t points, std::size_t triangles, const Weights& weights, const PoseTrials& trials);

double diagonal_entry(const SparseRows& matrix, std::uint32_t row);

/// Throws for a system that turned out not to be positive definite.
[[noreturn]] void refuse_indefinite();

/// For a solve within bounds that ran out of steps far from its answer.
[[noreturn]] void refuse_unconverged();

}  // namespace sinew
