// Scan, compaction and sort, from CUB. Its headers are slow to compile, so they stay in one file.
#pragma once

#include <cstdint>

#include "kernels/gpu/device_array.hpp"

namespace sinew::gpu {

/// Replaces each value by the sum of those before it. For `std::uint32_t` and `std::uint64_t`.
template <typename Count>
void sum_before(Session& session, DeviceArray<Count>& values);

/// 0, 1, 2 and so on.
DeviceArray<std::uint32_t> numbered(Session& session, std::size_t count);

/// Copies the items whose flag is not zero to the front of `kept`, in order, and writes their number to `count`.
void keep_flagged(Session& session, const DeviceArray<std::uint32_t>& items, const DeviceArray<std::uint32_t>& flags,
                  DeviceArray<std::uint32_t>& kept, DeviceArray<std::uint32_t>& count);

/// Sorts the keys, and returns each key's original index. Equal keys keep their order.
DeviceArray<std::uint32_t> sort_keys(Session& session, DeviceArray<std::uint16_t>& keys);

/// How many of some ascending values lie below `limit`.
template <typename Value>
__device__ std::size_t count_below(const Value* values, std::size_t count, std::uint64_t limit) {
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

}  // namespace sinew::gpu
