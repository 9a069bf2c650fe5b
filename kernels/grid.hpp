// The voxel grid, and the ways of addressing it.
#pragma once

#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {

struct Cell {
    int x = 0, y = 0, z = 0;
};

/// A box of cubic cells. Cell (0, 0, 0) spans `origin` to `origin + spacing` on each axis.
/// The outermost layer of cells is never solid, so every solid voxel has all its 26 neighbours in the grid.
struct Grid {
    Vec3 origin;
    float spacing = 1;
    int nx = 0, ny = 0, nz = 0;
};

inline constexpr int max_grid_side = 512;

SINEW_HD inline std::uint32_t cell_count(const Grid& grid) {
    return static_cast<std::uint32_t>(grid.nx * grid.ny * grid.nz);
}

/// A cell's index in an array over the whole grid: x runs fastest.
SINEW_HD inline std::uint32_t cell_index(const Grid& grid, Cell cell) {
    return static_cast<std::uint32_t>(cell.x + grid.nx * (cell.y + grid.ny * cell.z));
}

SINEW_HD inline Cell cell_at(const Grid& grid, std::uint32_t index) {
    const int row = static_cast<int>(index) / grid.nx;
    return {static_cast<int>(index) - row * grid.nx, row % grid.ny, row / grid.ny};
}

SINEW_HD inline bool contains(const Grid& grid, Cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.z >= 0 && cell.x < grid.nx && cell.y < grid.ny && cell.z < grid.nz;
}

/// The cell that holds `point`. For a point beyond the grid, it is a cell beyond the grid.
SINEW_HD inline Cell cell_holding(const Grid& grid, Vec3 point) {
    const Vec3 limit{max_grid_side, max_grid_side, max_grid_side};
    const Vec3 at = highest(lowest((point - grid.origin) / grid.spacing, limit), {-1, -1, -1});
    return {static_cast<int>(floorf(at.x)), static_cast<int>(floorf(at.y)), static_cast<int>(floorf(at.z))};
}

SINEW_HD inline Vec3 cell_centre(const Grid& grid, Cell cell) {
    const Vec3 at{static_cast<float>(cell.x) + 0.5F, static_cast<float>(cell.y) + 0.5F,
                  static_cast<float>(cell.z) + 0.5F};
    return grid.origin + at * grid.spacing;
}

/// Path costs between neighbouring voxels that share a face, an edge or a corner. They are integers, so that every
/// schedule finds the same distances, and lie a little under 1 : √2 : √3, which evens the error over directions.
inline constexpr int face_step = 16, edge_step = 22, corner_step = 27;

/// The path cost of a voxel that no path reaches.
inline constexpr std::uint16_t unreached = 0xFFFF;

}  // namespace sinew
