// What the CPU marks triangles in, and what it reads them from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/voxelize/overlap.hpp"

namespace sinew::cpu {

/// A snapped point in two words: x and the low half of z, then y and the high half. One that lies far beyond the grid
/// is brought nearer, but stays beyond it.
struct PackedPoint {
    static constexpr int bits = 18, half_bits = bits / 2;

    std::uint32_t first, second;

    static PackedPoint of(Snapped point) {
        const auto bounded = [](int value) {
            return static_cast<std::uint32_t>(std::clamp(value, 0, (1 << bits) - 1));
        };
        const std::uint32_t z = bounded(point.z);
        return {bounded(point.x) | z % (1 << half_bits) << bits, bounded(point.y) | z >> half_bits << bits};
    }
};
static_assert(max_grid_side * snap_steps < 1 << PackedPoint::bits);

/// A set of cells as windows on each z slice: 8 rows of 8 cells in a word. A window begins at every fourth x and y, so
/// any square of 4 × 4 cells lies within one, and takes one store. A cell is in the set if any window has it.
struct CellWindows {
    static constexpr int pitch = 4;

    int across, per_slice;
    std::vector<Word> words;  ///< With some slices to spare.

    explicit CellWindows(const Grid& grid)
        : across(grid.nx / pitch + 1),
          per_slice(across * (grid.ny / pitch + 1)),
          words(static_cast<std::size_t>(per_slice) * (grid.nz + pitch)) {}

    void add(Cell cell) {
        const int shift = cell.x % pitch + cell.y % pitch * 8;
        words[cell.x / pitch + across * (cell.y / pitch) + per_slice * cell.z] |= Word{1} << shift;
    }
};

}  // namespace sinew::cpu
