#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/primitives.hpp"

namespace sinew::gpu {
namespace {

/// CUB's calls are made twice: without a workspace to learn its size, and then with one.
template <typename Call>
void with_workspace(Session& session, const char* action, const Call& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes), action);
    const DeviceArray<std::byte> workspace(session, std::max<std::size_t>(bytes, 1));
    check(call(workspace.data(), bytes), action);
}

__global__ void write_numbers(std::size_t count, std::uint32_t* numbers) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) numbers[k] = static_cast<std::uint32_t>(k);
}

}  // namespace

template <typename Count>
void sum_before(Session& session, DeviceArray<Count>& values) {
    const int count = as_count(values.size());
    with_workspace(session, "scan", [&](void* workspace, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(workspace, bytes, values.data(), values.data(), count, session.stream());
    });
}
template void sum_before(Session&, DeviceArray<std::uint32_t>&);
template void sum_before(Session&, DeviceArray<std::uint64_t>&);

DeviceArray<std::uint32_t> numbered(Session& session, std::size_t count) {
    DeviceArray<std::uint32_t> numbers(session, as_count(count));
    launch_each(session, write_numbers, count, numbers.data());
    return numbers;
}

void keep_flagged(Session& session, const DeviceArray<std::uint32_t>& items, const DeviceArray<std::uint32_t>& flags,
                  DeviceArray<std::uint32_t>& kept, DeviceArray<std::uint32_t>& count) {
    const int offered = as_count(items.size());
    with_workspace(session, "compact a list", [&](void* workspace, std::size_t& bytes) {
        return cub::DeviceSelect::Flagged(workspace, bytes, items.data(), flags.data(), kept.data(), count.data(),
                                          offered, session.stream());
    });
}

DeviceArray<std::uint32_t> sort_keys(Session& session, DeviceArray<std::uint16_t>& keys) {
    const int count = as_count(keys.size());
    const DeviceArray<std::uint32_t> places = numbered(session, count);
    DeviceArray<std::uint32_t> sorted_places(session, count);
    if (count == 0) return sorted_places;
    DeviceArray<std::uint16_t> sorted_keys(session, count);
    with_workspace(session, "sort", [&](void* workspace, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys.data(), sorted_keys.data(), places.data(),
                                               sorted_places.data(), count, 0, 16, session.stream());
    });
    keys.swap(sorted_keys);
    return sorted_places;
}

}  // namespace sinew::gpu
