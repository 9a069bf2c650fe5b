// The CPU backend's inner loops, compiled for several instruction sets and chosen at run time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/bit_grid.hpp"
#include "kernels/skin/region_change.hpp"
#include "kernels/solve/factor.hpp"

namespace sinew {
struct SurfacePatches;
namespace network {
struct Product;
}
}  // namespace sinew

namespace sinew::cpu {

struct CellWindows;
struct PackedPoint;
struct PaddedSolid;

/// Consecutive voxels along x.
struct Run {
    std::uint32_t voxel;
    std::uint16_t x, length;
};

struct RunTable {
    std::vector<std::uint32_t> starts;  ///< For each row y + ny × z and one more, its first run.
    std::vector<Run> runs;
};

/// The columns that are solved together: two cache lines of doubles.
inline constexpr int solve_lanes = 16;

/// How many floats `cut_blends` may read beyond the last row.
inline constexpr int table_padding = 16;

/// Some triangles of a skinned mesh, few enough that their corners stay in the cache in many poses at once.
struct Patch {
    static constexpr std::size_t max_triangles = 256;

    std::vector<std::uint32_t> points;  ///< Of the mesh.
    std::vector<Triangle> triangles;    ///< Over `points`. Each has area at rest.
    std::vector<RestTriangle> rests;
};

/// Every set gives the same results, bit for bit.
struct SimdLoops {
    const char* name;
    int cost_lanes;

    void (*pack_points)(const Grid& grid, std::span<const Vec3> points, PackedPoint* packed);

    /// Marks the cells that the small ones of 1 to 64 triangles touch, and returns a bit for each of the others.
    Word (*mark_small)(const Grid& grid, const PackedPoint* points, std::span<const Triangle> triangles,
                       CellWindows& windows);

    /// Adds the hidden cells to the surface cells in `bits`.
    void (*fill)(const Grid& grid, Word* bits);

    /// Lowers `field`, which is (1 + voxels) × `cost_lanes` and starts with an unreached entry, to its fixed point.
    void (*spread)(const SolidView& solid, const RunTable& table, std::span<const std::uint32_t> seeded_rows,
                   std::uint16_t* field);

    /// The two passes of `Backend::deepest_paths`, which paths/path_lanes.hpp describes.
    void (*search_paths)(PaddedSolid& solid, std::uint32_t root);
    void (*find_parents)(const PaddedSolid& solid, std::uint32_t* parents, std::uint32_t* steps);

    /// Turns right sides into solutions. `block` is rows × `solve_lanes`, in the factor's order.
    void (*substitute)(const Factor& factor, double* block);

    /// Solves within the system's bounds. `sides` and `block` are rows × `solve_lanes`; `lengths` is `step_lengths`.
    void (*descend)(const LinearSystem& system, const double* lengths, const double* sides, double* block);

    /// `Backend::strongest` for some vertices.
    void (*cut_blends)(const float* values, std::uint32_t columns, std::span<const Blend> blends, int influences,
                       std::uint16_t* joints, float* weights);

    /// Writes what each pose does to the patches. `poses` is poses × joints.
    void (*measure)(std::span<const Patch> patches, const Vec3* points, const WeightsView& weights,
                    std::span<const Affine> poses, std::uint32_t joints, DistortionSum* distortion_sums);

    /// Adds to the sums of trials that share their triangles. `morph_weights` is trials × morphs.
    void (*try_region)(const RegionView& view, std::span<const RegionTrial> trials, const float* morph_weights,
                       RegionSums* sums);

    /// The network of `Backend::infer`, on one input.
    void (*infer)(const PointNetwork& net, const SurfacePatches& input, float* out);

    /// Its rows are a multiple of 6, and its columns of `PointNetwork::column_tile`.
    void (*multiply)(const network::Product& product);
};

/// The sets that this processor can run, fastest first.
std::span<const SimdLoops* const> runnable_loops();

/// A CPU backend that uses the given set.
std::unique_ptr<Backend> make_backend(const SimdLoops& loops);

}  // namespace sinew::cpu
