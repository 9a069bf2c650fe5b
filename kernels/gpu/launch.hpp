// Launching kernels. Every kernel loops over its share of the work, so its grid is sized to the card.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/gpu/session.hpp"

namespace sinew::gpu {

inline constexpr unsigned warp_threads = 32, whole_warp = 0xFFFFFFFF, default_block = 256;

/// As many threads as a multiprocessor can hold, on any card.
inline constexpr unsigned resident_threads = 2048;

/// The number of blocks to ask for where only the device knows how much work there is.
inline constexpr std::size_t max_resident_blocks = ~std::size_t{0};

/// A thread takes the items `first_item()`, then every `item_stride()`-th.
__device__ inline std::size_t first_item() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::size_t item_stride() {
    return std::size_t{gridDim.x} * blockDim.x;
}

/// Queues `blocks` blocks, or as many as fill the card if that is fewer.
template <typename... Parameters, typename... Arguments>
void launch_blocks(Session& session, void (*kernel)(Parameters...), std::size_t blocks, unsigned threads,
                   Arguments... arguments) {
    if (blocks == 0) return;
    const std::size_t resident = session.multiprocessors() * (resident_threads / threads);
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(static_cast<unsigned>(std::min(blocks, resident)));
    config.blockDim = dim3(threads);
    config.stream = session.stream();
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// Queues `kernel(count, arguments...)`, which shares `count` items among its threads.
template <typename... Parameters, typename... Arguments>
void launch_each(Session& session, void (*kernel)(std::size_t, Parameters...), std::size_t count,
                 Arguments... arguments) {
    launch_blocks(session, kernel, (count + default_block - 1) / default_block, default_block, count, arguments...);
}

}  // namespace sinew::gpu
