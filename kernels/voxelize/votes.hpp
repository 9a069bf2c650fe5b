// Inside or outside, for a mesh that need not be closed: each cell casts a ray towards each of its 26 neighbours, and
// is solid when hardly any leave the grid. The 64 cells of a word vote together.
#pragma once

#include "kernels/bit_grid.hpp"

namespace sinew {

/// The first round counts rays that pass the surface. An open-ended tube lets two out, and the gap between two limbs
/// at least five. The second counts rays that pass the first round's solid, and so closes the bubbles and shafts that
/// lie where the lines of sight through several holes meet.
enum class Round { surface, bubbles };

/// For each of 64 cells, how many rays have escaped: 0 to 3, or many.
struct Escapes {
    Word ones = 0, twos = 0, many = 0;

    SINEW_HD void add(Word escaped) {
        const Word carry = ones & escaped;
        ones ^= escaped;
        many |= twos & carry;
        twos ^= carry;
    }

    /// The cells that have let out more than a round allows: three rays in the first, and one in the second.
    [[nodiscard]] SINEW_HD Word outside(Round round) const { return round == Round::surface ? many : many | twos; }
};

}  // namespace sinew
