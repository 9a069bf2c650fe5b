// The part of CUB that the backend uses.
#pragma once

#include <cuda_runtime.h>

#pragma GCC visibility push(default)
namespace cub {

struct DeviceScan {
    template <typename Count>
    static cudaError_t ExclusiveSum(void* workspace, std::size_t& bytes, const Count* in, Count* out, int count,
                                    cudaStream_t stream);
};

struct DeviceSelect {
    static cudaError_t Flagged(void* workspace, std::size_t& bytes, const std::uint32_t* in, const std::uint32_t* flags,
                               std::uint32_t* out, std::uint32_t* selected, int count, cudaStream_t stream);
};

struct DeviceRadixSort {
    static cudaError_t SortPairs(void* workspace, std::size_t& bytes, const std::uint16_t* keys_in,
                                 std::uint16_t* keys_out, const std::uint32_t* values_in, std::uint32_t* values_out,
                                 int count, int begin_bit, int end_bit, cudaStream_t stream);
};

}  // namespace cub
#pragma GCC visibility pop
