// Solids as signed distances on a grid, and their surfaces.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "backend.hpp"
#include "triangle_tree.hpp"

namespace sinew::print {

/// Closed, manifold, and wound outward.
struct Hull {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
};

/// A value at the centre of each cell: negative inside. It is a distance only near the surface, and is positive in the
/// outermost layer.
struct Block {
    Grid grid;
    std::vector<float> values;

    [[nodiscard]] Vec3 centre(std::uint32_t cell) const { return cell_centre(grid, cell_at(grid, cell)); }
};

/// What to add to a cell's index for each cell that shares an edge of the surface's tetrahedra with it.
std::array<int, 14> linked_cells(const Grid& grid);

/// The cells whose centres may lie in the box, without the outermost layer.
std::vector<std::uint32_t> cells_in(const Grid& grid, const Box& box);

/// The mesh filled and grown by half a cell, which gives a sheet a thickness. It need not be closed or evenly wound.
/// `nearest` gets the nearest triangle of each cell at the surface, and -1 elsewhere.
Block filled_block(Backend& backend, const Hull& mesh, const TriangleTree& tree, const Grid& grid,
                   std::vector<int>& nearest);

/// The sets of linked cells of one kind, the largest first. Cells of a negative kind are in none.
std::vector<std::vector<std::uint32_t>> islands_of(const Grid& grid, std::span<const int> kinds);

struct Mending {
    int struts = 0, specks = 0;
};

/// Leaves one solid with no cavity. Islands get struts of this radius, except for specks; with radius 0 all go.
Mending make_whole(Block& block, float strut_radius);

Hull hull_of(const Block& block);

}  // namespace sinew::print
