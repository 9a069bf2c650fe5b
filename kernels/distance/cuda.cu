#include "kernels/distance/nearest_empty.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"

namespace sinew::gpu {
namespace {

/// A voxel's squared depth before any axis has been searched.
constexpr std::uint32_t unbounded_depth = max_grid_side * max_grid_side;

/// Extends the depths in `before`, which is null for the first axis, along the axis of `step`.
__device__ void extend_depths(std::size_t room, SolidView solid, const std::uint32_t* cells, Cell step,
                              const std::uint32_t* before, std::uint32_t* after) {
    const std::uint32_t voxels = solid.ranks[word_count(solid.grid)];
    for (std::size_t voxel = first_item(); voxel < voxels && voxels <= room; voxel += item_stride()) {
        const Cell cell = cell_at(solid.grid, cells[voxel]);
        const auto depth_at = [&](int k) -> std::uint32_t {
            const Cell other{cell.x + k * step.x, cell.y + k * step.y, cell.z + k * step.z};
            if (!solid.has(other)) return 0;
            return before == nullptr ? unbounded_depth : before[solid.voxel(other)];
        };
        after[voxel] = extend_depth(depth_at(0), [&](int k) {
            const std::uint32_t behind = depth_at(-k), ahead = depth_at(k);
            return behind < ahead ? behind : ahead;
        });
    }
}

}  // namespace

void measure_depths(Session& session, DeviceSolid& solid) {
    const std::size_t voxels = solid.cells.size();
    DeviceArray<std::uint32_t> depths(session, voxels), between(session, voxels);
    const auto extend = [&](Cell step, const std::uint32_t* before, std::uint32_t* after) {
        launch_each<extend_depths>(session, voxels, solid.view(), solid.cells.data(), step, before, after);
    };
    extend({1, 0, 0}, nullptr, depths.data());
    extend({0, 1, 0}, depths.data(), between.data());
    extend({0, 0, 1}, between.data(), depths.data());
    solid.squared_depths.swap(depths);
}

}  // namespace sinew::gpu
