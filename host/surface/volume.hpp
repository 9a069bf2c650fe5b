// A surface as one connected solid of voxels.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/context.hpp"
#include "kernels/backend.hpp"
#include "surface/surface.hpp"

namespace sinew {

inline constexpr std::uint32_t no_voxel = 0xFFFFFFFF;

/// In the body's space. The plane x = 0 runs through the centres of the middle layer of cells.
struct Volume {
    Grid grid;
    std::unique_ptr<Solid> solid;               ///< The backend's copy.
    std::vector<std::uint32_t> cells;           ///< For each voxel, its `cell_index`.
    std::vector<std::uint32_t> squared_depths;  ///< For each voxel, in cells: 1 at the skin.
    std::vector<std::uint32_t> voxel_of;        ///< For each cell, its voxel or `no_voxel`.
    std::vector<std::uint32_t> bridges;         ///< The cells of the rods that join floating parts.

    [[nodiscard]] Vec3 centre(std::uint32_t voxel) const { return cell_centre(grid, cell_at(grid, cells[voxel])); }

    /// The radius of the largest ball about a voxel that stays in the body, in body lengths. Voxels that the surface
    /// merely touches are solid, so the skin lies, on average, near the centres of the outermost ones.
    [[nodiscard]] float depth(std::uint32_t voxel) const {
        return (std::sqrt(static_cast<float>(squared_depths[voxel])) - 0.5F) * grid.spacing;
    }

    /// The voxel that holds `point`, or `no_voxel`.
    [[nodiscard]] std::uint32_t voxel_holding(Vec3 point) const {
        const Cell cell = cell_holding(grid, point);
        return contains(grid, cell) ? voxel_of[cell_index(grid, cell)] : no_voxel;
    }

    /// The voxel that holds `point`, or else the nearest one, however far.
    [[nodiscard]] std::uint32_t nearest_voxel(Vec3 point) const;

    /// The depth at any point, interpolated between voxels: 0 in the air.
    [[nodiscard]] float depth_at(Vec3 point) const;
};

/// A step to one of a cell's 26 neighbours.
struct Step {
    int offset;  ///< To add to a `cell_index`.
    int cost;    ///< As in grid.hpp.
};
std::array<Step, 26> neighbour_steps(const Grid& grid);

/// Fills the surface, stray shells aside, and joins parts that float by the shortest bridges. `resolution` is the
/// number of cells along the longest side; 0 gives slender bodies more than stout ones, for a like number of voxels.
Volume voxelize(Context& context, const Surface& surface, int resolution = 0);

}  // namespace sinew
