// The CPU's implementations of the calls of backend.hpp. Their arguments have been checked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/bit_grid.hpp"
#include "kernels/csr.hpp"
#include "kernels/link.hpp"
#include "kernels/simd_loops.hpp"

namespace sinew::cpu {

struct Voxels {
    Grid grid;
    std::vector<Word> bits;
    std::vector<std::uint32_t> ranks, cells;

    [[nodiscard]] SolidView view() const { return {grid, bits.data(), ranks.data()}; }
};

struct Table {
    std::uint32_t rows, columns;
    std::vector<float> values;  ///< rows × columns, and then padding.

    Table(std::uint32_t row_count, std::uint32_t column_count)
        : rows(row_count), columns(column_count), values(std::size_t{rows} * columns + table_padding) {}
};

/// The arrays of a `CoarseGraph` that `weight_sources` needs.
struct Graph {
    std::vector<Vec3> positions, normals;
    std::vector<float> areas;
    std::vector<Triangle> triangles;
    Csr<Link> links;
};

Voxels voxelize(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                const Grid& grid, std::span<const std::uint32_t> extra_cells);

/// The cells of `bits` and `extra_cells`, numbered.
Voxels solid_of(const Grid& grid, std::vector<Word> bits, std::span<const std::uint32_t> extra_cells);

RunTable list_runs(const Voxels& solid);

/// Whether a solid is its own mirror image in the middle of the grid's rows.
bool is_mirrored(const Grid& grid, const RunTable& table);

std::vector<std::uint32_t> squared_depths(const Voxels& solid);

std::vector<std::uint16_t> geodesics(const SimdLoops& loops, const Voxels& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, std::span<const std::uint32_t> probes);

WeightSources weight_sources(const SimdLoops& loops, const Graph& graph, const Voxels& solid,
                             std::span<const std::uint32_t> squared_depths, const SourceQuery& query);

Table solve(const SimdLoops& loops, const LinearSystem& system);

/// For a system that has rows and columns, and no bounds.
Table solve(const SimdLoops& loops, const LinearSystem& system, Elimination& elimination);

Weights strongest(const SimdLoops& loops, const Table& table, std::span<const Blend> vertices, int influences);

std::vector<float> relax(const Relaxation& problem);

std::vector<Vec3> skin(std::span<const Vec3> points, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints);

std::vector<BoneMatch> match_bones(std::span<const Vec3> points, const Weights& weights, const BoneQuery& query);

std::vector<MeasuredFold> measure_folds(const SkinnedView& skin, const PoseTrials& trials);

TrialResults try_poses(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                       const Weights& weights, const PoseTrials& trials);

}  // namespace sinew::cpu
