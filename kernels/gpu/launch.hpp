// Launching kernels. Every kernel loops over its share of the work, so its grid is sized to the card. A kernel is a
// `__device__` function that knows only the x of its grid: where a launch covers several assets, y tells them apart.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "kernels/gpu/session.hpp"
#include "kernels/unroll.hpp"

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

/// A kernel's arguments, as a tuple that may be copied as bytes.
template <typename... Values>
struct ArgumentPack {
    static ArgumentPack of() { return {}; }

    template <auto body, typename... Earlier>
    __device__ void pass_to(const Earlier&... earlier) const {
        body(earlier...);
    }
};

template <typename First, typename... Rest>
struct ArgumentPack<First, Rest...> {
    First first;
    ArgumentPack<Rest...> rest;

    static ArgumentPack of(First value, Rest... others) { return {value, ArgumentPack<Rest...>::of(others...)}; }

    template <auto body, typename... Earlier>
    __device__ void pass_to(const Earlier&... earlier) const {
        rest.template pass_to<body>(earlier..., first);
    }
};

template <typename Body>
struct PackFor;
template <typename... Parameters>
struct PackFor<void (*)(Parameters...)> {
    using Type = ArgumentPack<std::remove_cvref_t<Parameters>...>;
};

/// The arguments of every asset of a launch. They travel as its parameters, of which there may be 4 KB.
template <typename Pack>
struct MergedArguments {
    static constexpr std::size_t fitting = 4096 / sizeof(Pack), capacity = fitting < 16 ? fitting : 16;
    Pack packs[capacity];
};

/// Asking for only one resident block keeps ptxas from spilling registers to fit more.
template <auto body, unsigned threads, typename Pack>
__global__ void __launch_bounds__(threads, 1) for_each_asset(const __grid_constant__ MergedArguments<Pack> merged) {
    merged.packs[blockIdx.y].template pass_to<body>();
}

template <auto body, unsigned threads, typename Pack, std::size_t... slots>
cudaError_t queue_merged(std::span<const void* const> packs, unsigned blocks, cudaStream_t stream) {
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(blocks, static_cast<unsigned>(packs.size()));
    config.blockDim = dim3(threads);
    config.stream = stream;
    const MergedArguments<Pack> merged{{*static_cast<const Pack*>(packs[slots < packs.size() ? slots : 0])...}};
    return cudaLaunchKernelEx(&config, for_each_asset<body, threads, Pack>, merged);
}

template <auto body, unsigned threads, typename Pack, std::size_t... slots>
Launch::Queue queue_for(std::index_sequence<slots...>) {
    return queue_merged<body, threads, Pack, slots...>;
}

/// Queues `body(arguments...)` on `blocks` blocks, or as many as fill the card if that is fewer. It gets more where it
/// is merged with a larger asset's launch.
template <auto body, unsigned threads = default_block, typename... Arguments>
void launch_blocks(Session& session, std::size_t blocks, const Arguments&... arguments) {
    if (blocks == 0) return;
    using Pack = typename PackFor<decltype(body)>::Type;
    constexpr std::size_t capacity = MergedArguments<Pack>::capacity;
    const std::size_t resident = session.multiprocessors() * (resident_threads / threads);
    const Pack pack = Pack::of(arguments...);
    session.launch({queue_for<body, threads, Pack>(std::make_index_sequence<capacity>()), capacity,
                    static_cast<unsigned>(std::min(blocks, resident)), &pack});
}

/// Queues `body(count, arguments...)`, which shares `count` items among its threads.
template <auto body, typename... Arguments>
void launch_each(Session& session, std::size_t count, const Arguments&... arguments) {
    launch_blocks<body>(session, (count + default_block - 1) / default_block, count, arguments...);
}

}  // namespace sinew::gpu
