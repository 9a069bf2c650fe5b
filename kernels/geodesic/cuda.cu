// Path costs by relaxing a list of active tiles in shared memory, after Jeong and Whitaker, "A fast iterative method
// for eikonal equations" (2008). A round reads one field and writes another, so no block reads what another writes.
#include "kernels/geodesic/tiles.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/primitives.hpp"

namespace sinew::gpu {
namespace {

/// The host asks whether any tile is still active only this often. A round with none costs only its launches.
constexpr int rounds_between_checks = 8;

/// The position of the `index`-th cell of a cube.
__device__ Cell in_cube(int index, int side) {
    return {index % side, index / side % side, index / (side * side)};
}

__global__ void write_seeds(std::size_t count, const Seed* seeds, Tiling tiling, const std::uint32_t* cells,
                            GroupCosts* field, std::uint32_t* awake) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Seed seed = seeds[k];
        const std::uint32_t group = seed.source / group_sources, lane = seed.source % group_sources;
        const Cell cell = cell_at(tiling.solid.grid, cells[seed.voxel]);
        unsigned* const pair = &field[tiling.entry(cell, group)].pairs[lane / 2];
        const unsigned offer = lane % 2 == 0 ? 0xFFFF0000U | seed.cost : unsigned{seed.cost} << 16 | 0xFFFFU;
        for (unsigned expected = ~0U;;) {
            const unsigned found = atomicCAS(pair, expected, __vminu2(expected, offer));
            if (found == expected) break;
            expected = found;
        }
        atomicOr(awake + tiling.task_holding(cell, group), 1U);
        tiling.wake_neighbours(cell, group, awake);
    }
}

/// The least of a cell's own costs and those by way of its neighbours. `at` points into a halo.
__device__ GroupCosts relaxed(const GroupCosts* at) {
    constexpr int x = 1, y = halo_side, z = halo_side * halo_side;
    const auto either_way = [&](int offset, GroupCosts& nearest) {
        nearest.lower_to(at[offset]);
        nearest.lower_to(at[-offset]);
    };
    GroupCosts faces = GroupCosts::all(unreached), edges = faces, corners = faces, best = *at;
    either_way(x, faces);
    either_way(y, faces);
    either_way(z, faces);
    for (int sign = -1; sign <= 1; sign += 2) {
        either_way(y + sign * x, edges);
        either_way(z + sign * x, edges);
        either_way(z + sign * y, edges);
        either_way(z + y + sign * x, corners);
        either_way(z - y + sign * x, corners);
    }
    best.lower_to(faces.plus(face_step));
    best.lower_to(edges.plus(edge_step));
    best.lower_to(corners.plus(corner_step));
    return best;
}

/// A block takes one task at a time to its fixed point, with a thread for each cell of the tile.
__global__ void __launch_bounds__(tile_cells)
    relax_tiles(Tiling tiling, const std::uint32_t* active, const std::uint32_t* active_count, const GroupCosts* field,
                GroupCosts* lowered, std::uint32_t* awake) {
    __shared__ GroupCosts halo[halo_cells];
    const Cell offset = in_cube(static_cast<int>(threadIdx.x), tile_side);
    GroupCosts* const own = halo + offset.x + 1 + halo_side * (offset.y + 1 + halo_side * (offset.z + 1));

    for (std::uint32_t k = blockIdx.x; k < *active_count; k += gridDim.x) {
        const std::uint32_t task = active[k], group = tiling.group_of(task);
        for (int index = static_cast<int>(threadIdx.x); index < halo_cells; index += tile_cells) {
            const Cell place = in_cube(index, halo_side);
            const Cell cell = tiling.cell_of(task, {place.x - 1, place.y - 1, place.z - 1});
            halo[index] = tiling.is_solid(cell) ? field[tiling.entry(cell, group)] : GroupCosts::all(unreached);
        }
        __syncthreads();  // The halo is loaded.

        const Cell cell = tiling.cell_of(task, offset);
        const bool solid = tiling.is_solid(cell);
        GroupCosts costs = *own;
        bool changed = false;
        while (true) {
            if (solid) costs = relaxed(own);
            const bool lowered_any = costs.differs_from(*own);
            if (__syncthreads_or(lowered_any) == 0)
                break;  // Every thread has read, so any may write, or load the next halo.
            if (lowered_any) *own = costs;
            changed |= lowered_any;
            __syncthreads();
        }
        if (solid) lowered[tiling.entry(cell, group)] = costs;
        if (changed) tiling.wake_neighbours(cell, group, awake);
    }
}

__global__ void __launch_bounds__(tile_cells)
    commit_tiles(Tiling tiling, const std::uint32_t* active, const std::uint32_t* active_count,
                 const GroupCosts* lowered, GroupCosts* field) {
    for (std::uint32_t k = blockIdx.x; k < *active_count; k += gridDim.x) {
        const Cell cell = tiling.cell_of(active[k], in_cube(static_cast<int>(threadIdx.x), tile_side));
        if (!tiling.is_solid(cell)) continue;
        const std::size_t entry = tiling.entry(cell, tiling.group_of(active[k]));
        field[entry] = lowered[entry];
    }
}

__global__ void read_probes(std::size_t count, const std::uint32_t* probes, std::uint32_t sources, std::size_t voxels,
                            const GroupCosts* field, std::uint16_t* costs) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const std::size_t source = k % sources, lane = source % group_sources;
        const unsigned pair = field[source / group_sources * voxels + probes[k / sources]].pairs[lane / 2];
        costs[k] = static_cast<std::uint16_t>(pair >> (lane % 2 * 16));
    }
}

}  // namespace

std::vector<std::uint16_t> geodesics(Session& session, const DeviceSolid& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, std::span<const std::uint32_t> probes) {
    if (probes.empty() || sources == 0) return {};
    const Tiling tiling(solid.view(), solid.cells.size());
    const std::size_t groups = (sources + group_sources - 1) / group_sources;
    const DeviceArray<std::uint32_t> tasks = numbered(session, groups * cell_count(tiling.tiles));
    DeviceArray<std::uint32_t> active(session, tasks.size()), active_count(session, 1);
    auto awake = zeros<std::uint32_t>(session, tasks.size());
    DeviceArray<GroupCosts> field(session, groups * tiling.voxels), lowered(session, field.size());
    field.fill_bytes(unreached & 0xFF);

    const DeviceArray<Seed> device_seeds(session, seeds);
    launch_each(session, write_seeds, seeds.size(), device_seeds.data(), tiling, solid.cells.data(), field.data(),
                awake.data());
    do {
        for (int round = 0; round < rounds_between_checks; ++round) {
            keep_flagged(session, tasks, awake, active, active_count);
            awake.fill_bytes(0);
            launch_blocks(session, relax_tiles, tasks.size(), tile_cells, tiling, active.data(), active_count.data(),
                          field.data(), lowered.data(), awake.data());
            launch_blocks(session, commit_tiles, tasks.size(), tile_cells, tiling, active.data(), active_count.data(),
                          lowered.data(), field.data());
        }
    } while (active_count.download_last() != 0);

    const DeviceArray<std::uint32_t> device_probes(session, probes);
    const DeviceArray<std::uint16_t> costs(session, probes.size() * sources);
    launch_each(session, read_probes, costs.size(), device_probes.data(), sources, tiling.voxels, field.data(),
                costs.data());
    return costs.download();
}

}  // namespace sinew::gpu
