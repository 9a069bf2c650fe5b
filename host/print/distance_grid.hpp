// Solids as signed distances on a grid, and their surfaces.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/bvh.hpp"
#include "kernels/grid.hpp"
#include "kernels/handles.hpp"

namespace sinew::print {

/// Closed, manifold, and wound outward.
struct SolidMesh {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
};

/// A value at the centre of each cell: negative inside. It is a distance only near the surface, and is positive in the
/// outermost layer.
struct DistanceGrid {
    Grid grid;
    std::vector<float> values;

    [[nodiscard]] Vec3 centre(std::uint32_t cell) const { return cell_centre(grid, cell_at(grid, cell)); }
};

/// What to add to a cell's index for each cell that shares an edge of the surface's tetrahedra with it.
std::array<int, 14> linked_cells(const Grid& grid);

inline Box box_around(Vec3 centre, float radius) {
    return {centre - Vec3{radius, radius, radius}, centre + Vec3{radius, radius, radius}};
}

/// Calls `visit(index, cell)` for the cells whose centres may lie in the box, without the outermost layer.
template <typename Visit>
void for_cells_in(const Grid& grid, const Box& box, const Visit& visit) {
    const Cell low = cell_holding(grid, box.low), high = cell_holding(grid, box.high);
    for (int z = std::max(low.z, 1); z <= std::min(high.z, grid.nz - 2); ++z) {
        for (int y = std::max(low.y, 1); y <= std::min(high.y, grid.ny - 2); ++y) {
            for (int x = std::max(low.x, 1); x <= std::min(high.x, grid.nx - 2); ++x) {
                visit(cell_index(grid, {x, y, z}), Cell{x, y, z});
            }
        }
    }
}

/// The cells of `whole` that cover the box, as far as it has any.
Grid part_of(const Grid& whole, const Box& box);

/// The mesh filled and grown by half a cell, which gives a sheet a thickness. It need not be closed or evenly wound.
/// `nearest` gets the nearest triangle of each cell at the surface, and -1 elsewhere.
DistanceGrid signed_distances(Backend& backend, const SolidMesh& mesh, const Bvh& tree, const Grid& grid,
                              std::vector<int>& nearest);

SolidMesh extract_surface(const DistanceGrid& block);

}  // namespace sinew::print
