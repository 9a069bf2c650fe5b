#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/grid.hpp"

namespace sinew {

/// The cells of one-voxel-wide bridges that connect a solid's components across their narrowest gaps, as a minimum
/// spanning tree. `cells` is ascending. Empty if the solid is connected.
std::vector<std::uint32_t> bridge_cells(const Grid& grid, std::span<const std::uint32_t> cells);

/// For each of the ascending cells, its connected component. They are numbered in the order of their first cells.
std::vector<std::uint32_t> island_labels(const Grid& grid, std::span<const std::uint32_t> cells, std::uint32_t& count);

}  // namespace sinew
