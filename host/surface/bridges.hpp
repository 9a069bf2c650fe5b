#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/grid.hpp"

namespace sinew {

/// The cells of thin rods that join the separate parts of a solid into one, each across the narrowest gap that it
/// can. `cells` is ascending. Empty if the solid is in one piece.
std::vector<std::uint32_t> bridge_cells(const Grid& grid, std::span<const std::uint32_t> cells);

}  // namespace sinew
