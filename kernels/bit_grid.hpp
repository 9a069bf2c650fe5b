// A set of cells as one bit each, in 64-bit words along x, and the numbering of its members.
#pragma once

#include <cstdint>

#include "kernels/grid.hpp"

namespace sinew {

using Word = unsigned long long;  // The type of CUDA's 64-bit atomics.

SINEW_HD inline int count_bits(Word word) {
#ifdef __CUDA_ARCH__
    return __popcll(word);
#else
    // Compilers turn this into one instruction where there is one, and the builtin into a call where there is not.
    word -= (word >> 1) & 0x5555555555555555;
    word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
    return static_cast<int>((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
#endif
}

/// The index of the lowest set bit of a word that has one.
SINEW_HD inline int lowest_bit(Word word) {
#ifdef __CUDA_ARCH__
    return __ffsll(static_cast<long long>(word)) - 1;
#else
    return __builtin_ctzll(word);
#endif
}

SINEW_HD inline int row_words(const Grid& grid) {
    return (grid.nx + 63) / 64;
}

SINEW_HD inline int word_count(const Grid& grid) {
    return row_words(grid) * grid.ny * grid.nz;
}

SINEW_HD inline int word_holding(const Grid& grid, Cell cell) {
    return (cell.x >> 6) + row_words(grid) * (cell.y + grid.ny * cell.z);
}

SINEW_HD inline Word bit_holding(Cell cell) {
    return Word{1} << (cell.x & 63);
}

/// The cell of a word's lowest bit.
SINEW_HD inline Cell first_cell(const Grid& grid, int word) {
    const int row = word / row_words(grid);
    return {(word - row * row_words(grid)) * 64, row % grid.ny, row / grid.ny};
}

/// Whether a cell lies within the outermost layer, and so may be solid.
SINEW_HD inline bool is_inner(const Grid& grid, Cell cell) {
    return cell.x > 0 && cell.y > 0 && cell.z > 0 && cell.x < grid.nx - 1 && cell.y < grid.ny - 1 &&
           cell.z < grid.nz - 1;
}

/// The bits of the word that begins at `first_x` whose x lies within the outermost layer.
SINEW_HD inline Word inner_bits(const Grid& grid, int first_x) {
    const int count = grid.nx - 1 - first_x;
    const Word below_last = count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
    return first_x == 0 ? below_last & ~Word{1} : below_last;
}

/// The path cost of a step to a neighbour, or of none.
SINEW_HD inline std::uint32_t step_cost(int x, int y, int z) {
    const int axes = x * x + y * y + z * z;
    return axes < 2 ? axes * face_step : (axes == 2 ? edge_step : corner_step);
}

/// A solid, wherever its arrays live.
struct SolidView {
    Grid grid;
    const Word* bits = nullptr;
    const std::uint32_t* ranks = nullptr;  ///< For each word and one more, the number of voxels before it.

    [[nodiscard]] SINEW_HD bool has(Cell cell) const {
        return (bits[word_holding(grid, cell)] & bit_holding(cell)) != 0;
    }

    /// The voxel of a solid cell; for an empty cell, the next voxel.
    [[nodiscard]] SINEW_HD std::uint32_t voxel(Cell cell) const {
        const int word = word_holding(grid, cell);
        return ranks[word] + static_cast<std::uint32_t>(count_bits(bits[word] & (bit_holding(cell) - 1)));
    }
};

/// Writes the `cell_index` of each voxel of one word to its slot in `cells`.
SINEW_HD inline void list_cells(const SolidView& solid, int word, std::uint32_t* cells) {
    if (solid.bits[word] == 0) return;
    const std::uint32_t first = cell_index(solid.grid, first_cell(solid.grid, word));
    std::uint32_t voxel = solid.ranks[word];
    for (Word rest = solid.bits[word]; rest != 0; rest &= rest - 1) {
        cells[voxel++] = first + static_cast<std::uint32_t>(lowest_bit(rest));
    }
}

}  // namespace sinew
