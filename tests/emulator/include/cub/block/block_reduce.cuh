// As in CUB, only the first thread gets the result, and the storage needs a barrier before it is used again.
#pragma once

#include <cuda_runtime.h>

namespace cub {

template <typename Value, int threads>
struct BlockReduce {
    struct TempStorage {
        Value values[threads];
    };
    explicit BlockReduce(TempStorage& shared) : storage(shared) {}

    template <typename Combine>
    Value Reduce(Value own, Combine combine) {
        storage.values[threadIdx.x] = own;
        __syncthreads();
        for (int k = 1; threadIdx.x == 0 && k < threads; ++k) own = combine(own, storage.values[k]);
        return own;
    }

    TempStorage& storage;
};

}  // namespace cub
