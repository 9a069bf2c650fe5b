// The GPU's implementations of the calls of backend.hpp. Their arguments have been checked.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/bit_grid.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/gpu/device_array.hpp"
#include "kernels/gpu/device_sparse.hpp"
#include "kernels/skin/region_change.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew::gpu {

/// Weights that were sent to the device, beside what was sent.
struct SentWeights {
    Weights sent;
    DeviceArray<std::uint16_t> joints;
    DeviceArray<float> values;

    SentWeights(Session& session, const Weights& weights)
        : sent(weights), joints(session, weights.joints), values(session, weights.values) {}
};

struct DeviceMesh : StagedMesh {
    DeviceArray<Vec3> points;
    DeviceArray<Triangle> triangles;
    DeviceArray<std::uint32_t> shell_of, welded;
    DeviceArray<SurfaceSample> samples;
    std::uint32_t body_triangles = 0, shell_count = 0;
    std::vector<ShellMeasure> unplaced_shells;          ///< From `weld` until `place_body`.
    mutable std::unique_ptr<SentWeights> last_weights;  ///< See `resident_weights`.

    DeviceMesh(Session& session, const SurfaceView& view, std::uint32_t shells)
        : points(session, view.points),
          triangles(session, view.triangles),
          shell_of(session, view.shell_of),
          welded(session, 0),
          samples(session, view.samples),
          body_triangles(view.body_triangles),
          shell_count(shells) {}

    /// With room for the result of welding so many.
    DeviceMesh(Session& session, std::size_t given_points, std::size_t given_triangles)
        : points(session, given_points),
          triangles(session, given_triangles),
          shell_of(session, given_points),
          welded(session, given_points),
          samples(session, 0) {}
};

struct DeviceGraph final : DeviceMesh {
    DeviceArray<Vec3> normals;
    DeviceArray<float> areas;
    DeviceArray<std::uint32_t> link_starts;
    DeviceArray<Link> links;

    /// Unwritten, with room for the graph.
    DeviceGraph(Session& session, const CoarseGraph& graph)
        : DeviceMesh(session, graph.points.size(), graph.triangles.size()),
          normals(session, points.size()),
          areas(session, points.size()),
          link_starts(session, points.size() + 1),
          links(session, graph.links.size()) {
        shell_of.truncate(0);
        welded.truncate(0);
        body_triangles = as_count(triangles.size());
    }
};

struct DeviceSolid final : Solid {
    Grid grid;
    DeviceArray<Word> bits;
    DeviceArray<std::uint32_t> ranks, cells, squared_depths;
    std::vector<std::uint32_t> fetched_cells, fetched_depths;  ///< They came with the number of voxels.

    DeviceSolid(Session& session, const Grid& of_grid)
        : grid(of_grid),
          bits(session, word_count(grid)),
          ranks(session, word_count(grid) + 1),
          cells(session, 0),
          squared_depths(session, 0) {}

    [[nodiscard]] SolidView view() const { return {grid, bits.data(), ranks.data()}; }
};

struct DeviceTable final : Solution {
    std::uint32_t rows, columns;
    DeviceArray<float> values;
    std::vector<float> fetched;  ///< The values, if they came with the solver's verdict.

    DeviceTable(std::uint32_t row_count, std::uint32_t column_count, DeviceArray<float> all_values)
        : rows(row_count), columns(column_count), values(std::move(all_values)) {}
};

std::unique_ptr<DeviceSolid> voxelize(Session& session, const DeviceMesh& mesh, const Grid& grid,
                                      std::span<const std::uint32_t> extra_cells);

std::unique_ptr<DeviceSolid> add_cells(Session& session, const DeviceSolid& solid,
                                       std::span<const std::uint32_t> extra_cells);

/// Queues the depths of as many voxels as `solid.cells` has room for, or of none if there are more.
void measure_depths(Session& session, DeviceSolid& solid);

/// Does not wait.
DeviceArray<std::uint16_t> geodesics(Session& session, const DeviceSolid& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, const DeviceArray<std::uint32_t>& probes);

WeightSources weight_sources(Session& session, const DeviceGraph& graph, const DeviceSolid& solid,
                             const SourceQuery& query);

std::unique_ptr<DeviceTable> solve(Session& session, const LinearSystem& system);
std::unique_ptr<DeviceTable> solve(Session& session, const DeviceSystem& system);

/// As the CPU's. `sources` is on the device. Does not wait.
DeviceSystem diffusion_system(Session& session, const DeviceGraph& graph, const NodeSources* sources,
                              std::uint32_t bone_count, bool has_springs);

std::unique_ptr<DeviceTable> adopt(Session& session, std::span<const float> values, std::uint32_t columns);

/// In exact arithmetic, conjugate gradients need an iteration for each row. Rounding can cost several times that.
inline std::uint32_t max_iterations(std::size_t rows) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(1000 + 10 * rows, 100'000));
}

/// For a system without bounds that is small enough for a block to take a column.
void solve_in_blocks(Session& session, const DeviceSystem& system, DeviceTable& table);

// The two ways to solve with cuSPARSE. `sides` and the result are rows × columns, with at least one of each.
DeviceArray<double> conjugate_gradients(Session& session, const DeviceSystem& system, DeviceArray<double> sides);
DeviceArray<double> descend(Session& session, const LinearSystem& system, DeviceArray<double> sides);

struct DeviceWeights {
    int influences;
    DeviceArray<std::uint16_t> joints;
    DeviceArray<float> values;

    [[nodiscard]] Weights download() const {
        Weights weights{influences};
        joints.fetch(weights.joints);
        weights.values = values.download();
        return weights;
    }
};

DeviceWeights cut_to_strongest(Session& session, const DeviceTable& table, const DeviceArray<Blend>& blends,
                               int influences);

std::vector<float> relax(Session& session, const Relaxation& problem);

/// The weights on the device. They are sent only if they differ from the last that came with this mesh.
WeightsView resident_weights(Session& session, const DeviceMesh& mesh, const Weights& weights);

std::vector<Vec3> skin(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints);

std::vector<BoneMatch> match_bones(Session& session, const DeviceMesh& mesh, const Weights& weights,
                                   const BoneQuery& query);

/// Does not wait.
DeviceArray<MeasuredFold> measure_folds(Session& session, const RegionView& view, const FoldSurvey& survey);

TrialResults try_poses(Session& session, const DeviceMesh& mesh, const Weights& weights, const PoseTrials& trials);

}  // namespace sinew::gpu
