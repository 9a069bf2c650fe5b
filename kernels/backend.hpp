// The data-parallel work of the engine, as a handful of coarse calls that the CPU and a GPU both implement.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/grid.hpp"
#include "kernels/handles.hpp"
#include "kernels/skin/trials.hpp"
#include "kernels/vec_math.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct SurfacePatches;

/// One asset's compute. Results do not depend on the thread count or the run. Integer results are the same on every
/// backend. A backend serves one caller at a time; give each asset its own.
class Backend {
public:
    virtual ~Backend() = default;

    /// "cpu" or "cuda".
    [[nodiscard]] virtual std::string name() const = 0;

    /// Hands a mesh over once, for later calls. Both arrays must outlive the handle.
    virtual std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) = 0;

    /// The cells that a triangle touches, the cells that those hide from nearly every direction, and `extra_cells`.
    /// The mesh need not be closed or evenly wound. What lies beyond the grid is left out.
    virtual std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                            std::span<const std::uint32_t> extra_cells) = 0;

    /// The `cell_index` of each solid cell, ascending. A "voxel" is an index into this list.
    virtual std::vector<std::uint32_t> cells(const Solid& solid) = 0;

    /// For each voxel, the exact squared distance in cells to the centre of the nearest empty cell: 1 at the skin.
    virtual std::vector<std::uint32_t> squared_depths(const Solid& solid) = 0;

    /// The cheapest path through the solid from each source to each voxel of `probes`, as probes × sources.
    /// Paths step between the 26 neighbours at the costs in grid.hpp, and saturate at `unreached`.
    virtual std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                                 std::span<const std::uint32_t> probes) = 0;

    /// Runs a network on each input, as inputs × tokens × `network.outputs()`. Every backend gives the same bits.
    virtual std::vector<float> infer(const PointNetwork& network, std::span<const SurfacePatches> inputs) = 0;

    virtual std::unique_ptr<Solution> solve(const LinearSystem& system) = 0;

    /// A solution as rows × columns.
    virtual std::vector<float> values(const Solution& solution) = 0;

    /// Takes rows × columns that the host made or changed, so that `strongest` can cut them.
    virtual std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) = 0;

    /// Mixes a row for each vertex, and cuts it to its strongest columns without a step: the strongest that is left
    /// out is subtracted from those that stay, which are then normalised. Ties go to the lower column, and a vertex
    /// with nothing left goes wholly to its first.
    virtual Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) = 0;

    /// Linear-blend skinning. `poses` is poses × joints, each from rest to posed; the result is poses × points.
    virtual std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                                   std::uint32_t joints) = 0;

    /// Skins as `skin` does, and measures: all the pose trials of a rig. Regions and intersections have the same bits
    /// on every backend.
    virtual TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) = 0;
};

std::unique_ptr<Backend> make_cpu_backend();

}  // namespace sinew
