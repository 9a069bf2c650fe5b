// Scan, compaction and sort, from CUB. Its headers are slow to compile, so they stay in one file.
#pragma once

#include <cstdint>

#include "kernels/gpu/device_array.hpp"
#include "kernels/search.hpp"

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

}  // namespace sinew::gpu
