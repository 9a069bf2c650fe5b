// How the GPU divides the work of finding paths: the grid into tiles, and the sources into groups.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "kernels/bit_grid.hpp"

namespace sinew::gpu {

inline constexpr int tile_side = 8, tile_cells = tile_side * tile_side * tile_side;

/// A tile and one layer of cells around it.
inline constexpr int halo_side = tile_side + 2, halo_cells = halo_side * halo_side * halo_side;

inline constexpr int group_sources = 8;

/// One voxel's path costs from a group of sources, two to a word.
struct alignas(16) GroupCosts {
    unsigned pairs[group_sources / 2];

    __device__ static GroupCosts all(unsigned cost) {
        const unsigned pair = cost << 16 | cost;
        return {{pair, pair, pair, pair}};
    }

    __device__ void lower_to(GroupCosts other) {
        for (int k = 0; k < group_sources / 2; ++k) pairs[k] = __vminu2(pairs[k], other.pairs[k]);
    }

    /// Saturates at `unreached`.
    __device__ GroupCosts plus(unsigned step) const {
        GroupCosts sum = all(step);
        for (int k = 0; k < group_sources / 2; ++k) sum.pairs[k] = __vaddus2(pairs[k], sum.pairs[k]);
        return sum;
    }

    __device__ bool differs_from(GroupCosts other) const {
        unsigned difference = 0;
        for (int k = 0; k < group_sources / 2; ++k) difference |= pairs[k] ^ other.pairs[k];
        return difference != 0;
    }
};

/// A task is one tile for one group. A field of costs is groups × voxels.
struct Tiling {
    SolidView solid;
    Grid tiles;
    std::size_t voxels;

    Tiling(const SolidView& of_solid, std::size_t voxel_count) : solid(of_solid), voxels(voxel_count) {
        tiles.nx = (solid.grid.nx + tile_side - 1) / tile_side;
        tiles.ny = (solid.grid.ny + tile_side - 1) / tile_side;
        tiles.nz = (solid.grid.nz + tile_side - 1) / tile_side;
    }

    __device__ std::uint32_t task_holding(Cell cell, std::uint32_t group) const {
        return group * cell_count(tiles) +
               cell_index(tiles, {cell.x / tile_side, cell.y / tile_side, cell.z / tile_side});
    }

    __device__ std::uint32_t group_of(std::uint32_t task) const { return task / cell_count(tiles); }

    /// The cell at an offset from the first of a task's tile. It may lie beyond the grid.
    __device__ Cell cell_of(std::uint32_t task, Cell offset) const {
        const Cell tile = cell_at(tiles, task % cell_count(tiles));
        return {tile.x * tile_side + offset.x, tile.y * tile_side + offset.y, tile.z * tile_side + offset.z};
    }

    __device__ bool is_solid(Cell cell) const { return contains(solid.grid, cell) && solid.has(cell); }

    /// A solid cell's index in a field.
    __device__ std::size_t entry(Cell cell, std::uint32_t group) const { return group * voxels + solid.voxel(cell); }

    /// Flags the other tiles in which a solid cell has a solid neighbour.
    __device__ void wake_neighbours(Cell cell, std::uint32_t group, std::uint32_t* awake) const {
        const std::uint32_t own = task_holding(cell, group);
        std::uint32_t last = own;
        for (int k = 0; k < 27; ++k) {
            const Cell other{cell.x + k % 3 - 1, cell.y + k / 3 % 3 - 1, cell.z + k / 9 - 1};
            const std::uint32_t task = task_holding(other, group);
            if (task == own || task == last || !solid.has(other)) continue;
            atomicOr(awake + task, 1U);
            last = task;
        }
    }
};

}  // namespace sinew::gpu
