// CUB's device-wide calls, with the rules that its headers give for workspaces and overlaps.
#include <algorithm>
#include <cub/stand_ins.cuh>
#include <numeric>

#include "tests/emulator/device_state.hpp"

namespace cub {
namespace {

using namespace sinew::emulator;

struct Array {
    const void* memory;
    std::size_t bytes;

    template <typename Value>
    Array(const Value* values, int count) : memory(values), bytes(sizeof(Value) * count) {}
};

/// With no workspace, only says how large it must be. The arrays must not overlap.
cudaError_t dispatch(const char* name, void* workspace, std::size_t& bytes, cudaStream_t stream,
                     const std::vector<Array>& arrays, std::function<void()> work) {
    const Call call(name);
    if (call.fails()) return call.status();
    // CUB reads the thread's last error after each launch, whoever caused it.
    if (last_error() != cudaSuccess) return cudaGetLastError();
    const std::size_t needed = arrays.front().bytes / 16 + 255;
    if (workspace == nullptr) {
        bytes = needed;
        return cudaSuccess;
    }
    require(bytes >= needed, "CUB's workspace is too small");
    require_on_device(&usable(stream), workspace, bytes);
    for (auto array = arrays.begin(); array != arrays.end(); ++array) {
        require_on_device(stream, array->memory, array->bytes);
        for (auto other = arrays.begin(); other != array; ++other) {
            require_apart(array->memory, array->bytes, other->memory, other->bytes);
        }
    }
    stream->queue.push_back(std::move(work));
    return cudaSuccess;
}

}  // namespace

template <typename Count>
cudaError_t DeviceScan::ExclusiveSum(void* workspace, std::size_t& bytes, const Count* in, Count* out, int count,
                                     cudaStream_t stream) {
    std::vector<Array> arrays{{in, count}};
    if (in != out) arrays.emplace_back(out, count);  // A scan alone may work in place.
    return dispatch(__func__, workspace, bytes, stream, arrays, [=] {
        Count sum = 0;
        for (int k = 0; k < count; ++k) {
            const Count value = in[k];
            out[k] = sum;
            sum += value;
        }
    });
}
template cudaError_t DeviceScan::ExclusiveSum(void*, std::size_t&, const std::uint32_t*, std::uint32_t*, int,
                                              cudaStream_t);
template cudaError_t DeviceScan::ExclusiveSum(void*, std::size_t&, const std::uint64_t*, std::uint64_t*, int,
                                              cudaStream_t);

cudaError_t DeviceSelect::Flagged(void* workspace, std::size_t& bytes, const std::uint32_t* in,
                                  const std::uint32_t* flags, std::uint32_t* out, std::uint32_t* selected, int count,
                                  cudaStream_t stream) {
    return dispatch(__func__, workspace, bytes, stream, {{in, count}, {flags, count}, {out, count}, {selected, 1}},
                    [=] {
                        *selected = 0;
                        for (int k = 0; k < count; ++k) {
                            if (flags[k] != 0) out[(*selected)++] = in[k];
                        }
                    });
}

cudaError_t DeviceRadixSort::SortPairs(void* workspace, std::size_t& bytes, const std::uint16_t* keys_in,
                                       std::uint16_t* keys_out, const std::uint32_t* values_in,
                                       std::uint32_t* values_out, int count, int begin_bit, int end_bit,
                                       cudaStream_t stream) {
    require(begin_bit == 0 && end_bit == 16, "a sort leaves out some of its keys' bits");
    return dispatch(__func__, workspace, bytes, stream,
                    {{keys_in, count}, {keys_out, count}, {values_in, count}, {values_out, count}}, [=] {
                        std::vector<int> order(count);
                        std::iota(order.begin(), order.end(), 0);
                        std::stable_sort(order.begin(), order.end(),
                                         [&](int a, int b) { return keys_in[a] < keys_in[b]; });
                        for (int k = 0; k < count; ++k) {
                            keys_out[k] = keys_in[order[k]];
                            values_out[k] = values_in[order[k]];
                        }
                    });
}

}  // namespace cub
