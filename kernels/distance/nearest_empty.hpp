// The exact Euclidean distance transform, one axis at a time (Saito and Toriwaki, 1994).
#pragma once

#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {

/// Extends a voxel's squared distance over the earlier axes, `own`, to one more axis. `beside(k)` is the lesser of the
/// same distances k cells away on either side, where an empty cell has 0. The search ends at the first empty cell at
/// the latest, so it stays in the voxel's own run and in the grid.
template <typename Beside>
SINEW_HD std::uint32_t extend_depth(std::uint32_t own, const Beside& beside) {
    std::uint32_t best = own;
    for (std::uint32_t k = 1; k * k < best; ++k) {
        const std::uint32_t candidate = k * k + beside(static_cast<int>(k));
        if (candidate < best) best = candidate;
    }
    return best;
}

}  // namespace sinew
