#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {

/// How many of some ascending values lie below `limit`.
template <typename Value>
SINEW_HD std::size_t count_below(const Value* values, std::size_t count, std::uint64_t limit) {
    std::size_t low = 0;
    while (low < count) {
        const std::size_t middle = (low + count) / 2;
        if (values[middle] < limit) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

}  // namespace sinew
