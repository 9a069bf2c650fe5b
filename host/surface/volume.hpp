// Solid voxelization of a surface, as one connected component.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/context.hpp"
#include "kernels/grid.hpp"
#include "kernels/handles.hpp"
#include "surface/surface.hpp"

namespace sinew {

inline constexpr std::uint32_t no_voxel = 0xFFFFFFFF;

/// In body space. The plane x = 0 runs through the centres of the middle layer of cells.
struct Volume {
    Grid grid;
    std::unique_ptr<Solid> solid;               ///< The backend's copy.
    std::vector<std::uint32_t> cells;           ///< For each voxel, its `cell_index`.
    std::vector<std::uint32_t> squared_depths;  ///< For each voxel, in cells: 1 at the skin.
    std::vector<std::uint32_t> voxel_of;        ///< For each cell, its voxel or `no_voxel`.
    std::vector<std::uint32_t> bridges;         ///< The cells of the bridges that connect floating parts.

    [[nodiscard]] Vec3 centre(std::uint32_t voxel) const { return cell_centre(grid, cell_at(grid, cells[voxel])); }

    /// The radius of the largest inscribed ball at a voxel, in body lengths. Voxelization is conservative, so on
    /// average the surface passes near the centres of the boundary voxels.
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

    /// The depth at any point, by trilinear interpolation; 0 outside the solid.
    [[nodiscard]] float depth_at(Vec3 point) const;

    /// Calls `visit(voxel, x, y, z)` for each solid voxel of the eight around `point`, with its trilinear factors.
    template <typename Visit>
    void for_each_corner(Vec3 point, const Visit& visit) const {
        const Cell corner = cell_holding(grid, point - Vec3{0.5F, 0.5F, 0.5F} * grid.spacing);
        if (!contains(grid, corner) || !contains(grid, {corner.x + 1, corner.y + 1, corner.z + 1})) return;
        const Vec3 t = (point - cell_centre(grid, corner)) / grid.spacing;
        for (int k = 0; k < 8; ++k) {
            const int x = k & 1, y = (k >> 1) & 1, z = k >> 2;
            const std::uint32_t voxel = voxel_of[cell_index(grid, {corner.x + x, corner.y + y, corner.z + z})];
            if (voxel != no_voxel) visit(voxel, x != 0 ? t.x : 1 - t.x, y != 0 ? t.y : 1 - t.y, z != 0 ? t.z : 1 - t.z);
        }
    }
};

/// A step to one of a cell's 26 neighbours.
struct Step {
    int offset;  ///< To add to a `cell_index`.
    int cost;    ///< As in grid.hpp.
};
std::array<Step, 26> neighbour_steps(const Grid& grid);

/// Voxelizes the surface, except stray shells, and bridges floating parts. `resolution` is the number of cells along
/// the longest side; 0 chooses it for a roughly constant voxel count, so slender bodies get a finer grid.
Volume voxelize(Context& context, const Surface& surface, int resolution = 0);

}  // namespace sinew
