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

// surface_arguments.hpp and network/network.hpp define these.
struct WeldedShells;
struct BodyQuery;
struct BodySurface;
struct SurfaceView;
struct PathTree;
struct CoarseningQuery;
struct CoarseGraph;
struct JointTable;
struct NetworkView;
struct Inference;
// bleeding/bone_query.hpp, features/sources.hpp and relax/relaxation.hpp define these.
struct BoneMatch;
struct BoneQuery;
struct Relaxation;
struct SourceQuery;
struct WeightSources;

/// One asset's compute. Results do not depend on the thread count or the run. Integer results are the same on every
/// backend. Calls may come from several threads, and a GPU takes them in turn; give each asset its own backend.
class Backend {
public:
    virtual ~Backend() = default;

    /// "cpu" or "cuda".
    [[nodiscard]] virtual std::string name() const = 0;

    /// Hands a mesh over once, for later calls. Both arrays must outlive the handle.
    virtual std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) = 0;

    /// Merges coincident points, drops doubled and collapsed triangles, and measures the shells.
    virtual WeldedShells weld(std::span<const Vec3> points, std::span<const Triangle> triangles) = 0;

    /// Finds the mirror plane of a mesh from `weld`, moves it to body space and samples it. The handle then stands for
    /// the result, whose arrays must outlive it.
    virtual BodySurface place_body(StagedMesh& welded, const BodyQuery& query) = 0;

    /// As `stage`, for a surface that `place_body` did not make on this backend.
    virtual std::unique_ptr<StagedMesh> stage_surface(const SurfaceView& surface) = 0;

    /// The cells that a triangle touches, the cells that those hide from nearly every direction, and `extra_cells`.
    /// The mesh need not be closed or evenly wound. Stray shells, and what lies beyond the grid, are left out.
    virtual std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                            std::span<const std::uint32_t> extra_cells) = 0;

    /// The solid with more cells.
    virtual std::unique_ptr<Solid> add_cells(const Solid& solid, std::span<const std::uint32_t> extra_cells) = 0;

    /// The `cell_index` of each solid cell, ascending. A "voxel" is an index into this list.
    virtual std::vector<std::uint32_t> cells(const Solid& solid) = 0;

    /// For each voxel, the exact squared distance in cells to the centre of the nearest empty cell: 1 at the skin.
    virtual std::vector<std::uint32_t> squared_depths(const Solid& solid) = 0;

    /// The cheapest path through the solid from each source to each voxel of `probes`, as probes × sources.
    /// Paths step between the 26 neighbours at the costs in grid.hpp, and saturate at `unreached`.
    virtual std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                                 std::span<const std::uint32_t> probes) = 0;

    /// The cheapest paths from the root to the solid's extremities, where a step costs less the deeper it lies.
    virtual PathTree deepest_paths(const Solid& solid, std::uint32_t root) = 0;

    /// Cuts patches from a surface's samples in each view, and runs a network on them. Every backend gives the same
    /// bits.
    virtual Inference infer(const PointNetwork& network, const StagedMesh& surface,
                            std::span<const NetworkView> views) = 0;

    /// The graph on which a surface's weights are solved. The solid tells its inside from its outside.
    virtual CoarseGraph coarsen(const StagedMesh& surface, const Solid& solid, const CoarseningQuery& query) = 0;

    /// Finds each node's candidate bones, measures their features, has a network turn those into heat, and diffuses it
    /// over a graph from `coarsen`. Features and heats have the same bits on every backend.
    virtual WeightSources weight_sources(const StagedMesh& graph, const Solid& solid, const SourceQuery& query) = 0;

    virtual std::unique_ptr<Solution> solve(const LinearSystem& system) = 0;

    /// A solution as rows × columns.
    virtual std::vector<float> values(const Solution& solution) = 0;

    /// Takes rows × columns that the host made or changed, so that `strongest` can cut them.
    virtual std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) = 0;

    /// Mixes a row for each vertex, and cuts it to its strongest columns without a step: the strongest that is left
    /// out is subtracted from those that stay, which are then normalised. Ties go to the lower column, and a vertex
    /// with nothing left goes wholly to its first.
    virtual Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) = 0;

    /// As `strongest`, from the nodes of a graph to every point of its surface, and on joints instead of columns. A
    /// point at negative x takes the mirror image of its twin's weights, if it has a twin and they are much alike.
    virtual Weights carry_up(const Solution& solution, const Upsampling& upsampling, int influences,
                             const JointTable& joints) = 0;

    /// The values of the weights after a descent toward less strain. Every backend gives the same bits.
    virtual std::vector<float> relax(const Relaxation& problem) = 0;

    /// Linear-blend skinning. `poses` is poses × joints, each from rest to posed; the result is poses × points.
    virtual std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                                   std::uint32_t joints) = 0;

    /// For each point, the bones that it lies on, and which of its weights are far from those. Every backend gives the
    /// same bits.
    virtual std::vector<BoneMatch> match_bones(const StagedMesh& mesh, const Weights& weights,
                                               const BoneQuery& query) = 0;

    /// Skins as `skin` does, and measures: all the pose trials of a rig. Regions and intersections have the same bits
    /// on every backend.
    virtual TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) = 0;
};

std::unique_ptr<Backend> make_cpu_backend();

}  // namespace sinew
