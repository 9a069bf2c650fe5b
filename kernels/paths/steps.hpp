// The cost of a path through the deepest parts of a solid. As in TEASAR (Sato and others, 2000), but a step's cost
// falls with the cube of the depth and not its square: where a hand touches a thigh, the way down the arm must still be
// cheaper than the short way through the touch.
//
// Rounding is monotone, so the least costs are the same in whatever order they are found. A voxel's parent is then the
// neighbour that gave it its cost: the cheapest if there are several, and then the first.
#pragma once

#include <cfloat>

#include "kernels/bit_grid.hpp"
#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"

namespace sinew {

inline constexpr float no_path = FLT_MAX;

/// A step adds at least this fraction to a cost, so that rounding cannot swallow it and leave the parents in a loop.
inline constexpr float least_growth = 1 + 2 * FLT_EPSILON;

SINEW_HD inline float shallowness(std::uint32_t squared_depth) {
    const auto squared = static_cast<float>(squared_depth);
    return 1 / (squared * sqrtf(squared));
}

/// `both` is the sum of the two voxels' shallowness.
SINEW_HD inline float cost_after(float cost, float step, float both) {
    const float sum = cost + step * both, least = cost * least_growth;
    return sum > least ? sum : least;
}

}  // namespace sinew
