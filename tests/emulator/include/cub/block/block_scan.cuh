// As in CUB, the storage needs a barrier before it is used again.
#pragma once

#include <cuda_runtime.h>

#include <numeric>

namespace cub {

template <typename Value, int threads>
struct BlockScan {
    struct TempStorage {
        Value values[threads];
    };
    explicit BlockScan(TempStorage& shared) : storage(shared) {}

    void ExclusiveSum(Value own, Value& before) {
        storage.values[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x == 0) std::partial_sum(storage.values, storage.values + threads, storage.values);
        __syncthreads();
        before = storage.values[threadIdx.x] - own;
    }

    TempStorage& storage;
};

}  // namespace cub
