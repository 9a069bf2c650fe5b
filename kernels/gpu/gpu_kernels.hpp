// The GPU's implementations of the calls of backend.hpp. Their arguments have been checked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/bit_grid.hpp"
#include "kernels/gpu/device_array.hpp"

namespace sinew::gpu {

struct DeviceMesh final : StagedMesh {
    DeviceArray<Vec3> points;
    DeviceArray<Triangle> triangles;

    DeviceMesh(Session& session, std::span<const Vec3> all_points, std::span<const Triangle> all_triangles)
        : points(session, all_points), triangles(session, all_triangles) {}
};

struct DeviceSolid final : Solid {
    Grid grid;
    DeviceArray<Word> bits;
    DeviceArray<std::uint32_t> ranks, cells;

    DeviceSolid(Session& session, const Grid& of_grid)
        : grid(of_grid), bits(session, word_count(grid)), ranks(session, word_count(grid) + 1), cells(session, 0) {}

    [[nodiscard]] SolidView view() const { return {grid, bits.data(), ranks.data()}; }
};

struct DeviceTable final : Solution {
    std::uint32_t rows, columns;
    DeviceArray<float> values;

    DeviceTable(std::uint32_t row_count, std::uint32_t column_count, DeviceArray<float> all_values)
        : rows(row_count), columns(column_count), values(std::move(all_values)) {}
};

std::unique_ptr<DeviceSolid> voxelize(Session& session, const DeviceMesh& mesh, const Grid& grid,
                                      std::span<const std::uint32_t> extra_cells);

std::vector<std::uint32_t> squared_depths(Session& session, const DeviceSolid& solid);

std::vector<std::uint16_t> geodesics(Session& session, const DeviceSolid& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, std::span<const std::uint32_t> probes);

std::vector<float> infer(Session& session, const PointNetwork& net, std::span<const SurfacePatches> inputs);

std::unique_ptr<DeviceTable> solve(Session& session, const LinearSystem& system);

// The two ways to solve. `sides` and the result are rows × columns, with at least one of each.
DeviceArray<double> conjugate_gradients(Session& session, const LinearSystem& system, DeviceArray<double> sides);
DeviceArray<double> descend(Session& session, const LinearSystem& system, DeviceArray<double> sides);

Weights strongest(Session& session, const DeviceTable& table, std::span<const Blend> vertices, int influences);

std::vector<Vec3> skin(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints);

TrialResults try_poses(Session& session, const DeviceMesh& mesh, const Weights& weights, const PoseTrials& trials);

}  // namespace sinew::gpu
