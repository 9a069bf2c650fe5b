// Steps over items, sums over a block, and prefix sums. They are built on CUB's block-wide calls, because its
// device-wide ones launch kernels of their own, which cannot be merged with those of other assets.
//
// A job is a plain struct of an algorithm's arrays, and a step is `__device__ void step(const Job&, std::uint32_t
// item)`.
#pragma once

#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "kernels/gpu/device_array.hpp"
#include "kernels/gpu/launch.hpp"

namespace sinew::gpu {

template <auto step, typename Job>
__device__ void step_items(std::size_t count, const Job& job) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) step(job, static_cast<std::uint32_t>(k));
}

/// Queues a step for every item below `count`.
template <auto step, typename Job>
void for_each(Session& session, std::size_t count, const Job& job) {
    launch_each<step_items<step, Job>>(session, as_count(count), job);
}

struct Add {
    template <typename Value>
    __device__ Value operator()(const Value& a, const Value& b) const {
        return a + b;
    }
};
struct Least {
    template <typename Value>
    __device__ Value operator()(const Value& a, const Value& b) const {
        return b < a ? b : a;
    }
};
struct Greatest {
    template <typename Value>
    __device__ Value operator()(const Value& a, const Value& b) const {
        return a < b ? b : a;
    }
};

/// Combines every thread's value in a fixed order, and gives each the result. It is also a barrier.
template <unsigned threads, typename Combine, typename Value>
__device__ Value across_block(Value own) {
    using Reduce = cub::BlockReduce<Value, threads>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ Value result;
    __syncthreads();  // The last result has been read.
    const Value combined = Reduce(storage).Reduce(own, Combine{});
    if (threadIdx.x == 0) result = combined;
    __syncthreads();
    return result;
}

/// Reads what other threads change by atomic operations.
template <typename Value>
__device__ Value latest(const Value& value) {
    return *static_cast<const volatile Value*>(&value);
}

inline constexpr unsigned scan_run = 8, scan_tile = scan_run * default_block;

template <auto value, typename Job, typename Count>
__device__ void sum_tiles(std::uint32_t count, std::uint32_t tiles, const Job& job, Count* sums) {
    for (std::uint32_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        Count sum = 0;
        for (std::uint32_t k = tile * scan_tile + threadIdx.x; k < (tile + 1) * scan_tile && k < count;
             k += default_block) {
            sum += value(job, k);
        }
        sum = across_block<default_block, Add>(sum);
        if (threadIdx.x == 0) sums[tile] = sum;
    }
}

template <auto value, auto take, typename Job, typename Count>
__device__ void scan_tiles(std::uint32_t count, std::uint32_t tiles, const Job& job, const Count* sums, Count* total) {
    using Scan = cub::BlockScan<Count, default_block>;
    __shared__ typename Scan::TempStorage storage;
    for (std::uint32_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        Count earlier = 0, own = 0, before = 0, values[scan_run];
        for (std::uint32_t k = threadIdx.x; k < tile; k += default_block) earlier += sums[k];
        earlier = across_block<default_block, Add>(earlier);
        const std::uint32_t first = tile * scan_tile + threadIdx.x * scan_run;
        SINEW_UNROLL
        for (unsigned k = 0; k < scan_run; ++k) own += values[k] = first + k < count ? value(job, first + k) : 0;
        Scan(storage).ExclusiveSum(own, before);
        before += earlier;
        SINEW_UNROLL
        for (unsigned k = 0; k < scan_run; ++k) {
            if (first + k < count) take(job, first + k, before, values[k]);
            before += values[k];
        }
        if (tile + 1 == tiles && threadIdx.x + 1 == default_block) *total = before;
    }
}

/// Queues `take(job, item, before, own)` for every item, where `own` is `value(job, item)` and `before` is the sum of
/// the earlier ones. `take` must not change another item's value. `total` is on the device.
template <auto value, auto take, typename Job, typename Count>
void scan(Session& session, std::size_t count, const Job& job, Count* total) {
    const std::uint32_t items = as_count(count), tiles = items / scan_tile + 1;
    const DeviceArray<Count> sums(session, tiles);
    launch_blocks<sum_tiles<value, Job, Count>>(session, tiles, items, tiles, job, sums.data());
    launch_blocks<scan_tiles<value, take, Job, Count>>(session, tiles, items, tiles, job, sums.data(), total);
}

inline constexpr std::uint32_t run_length = 16;

inline std::size_t run_count(std::size_t items) {
    return (items + run_length - 1) / run_length;
}

/// Calls `visit(label, begin, end)` for each stretch of a run's items that share a label, so that one atomic operation
/// can serve many. `label_of` is called once on each.
template <typename LabelOf, typename Visit>
__device__ void each_stretch(std::uint32_t run, std::uint32_t count, const LabelOf& label_of, const Visit& visit) {
    const std::uint32_t past = Least{}((run + 1) * run_length, count);
    std::uint32_t begin = run * run_length, label = begin < past ? label_of(begin) : 0;
    for (std::uint32_t end = begin + 1; end <= past; ++end) {
        const std::uint32_t next = end < past ? label_of(end) : ~label;
        if (next == label) continue;
        visit(label, begin, end);
        begin = end;
        label = next;
    }
}

/// For a kernel whose blocks each need scratch memory, of which there are `slots`: calls `work(task)` for this block's
/// share of the tasks. Its slot is `blockIdx.x`.
template <typename Work>
__device__ void each_task(std::uint32_t tasks, std::uint32_t slots, const Work& work) {
    if (blockIdx.x >= slots) return;
    for (std::uint32_t task = blockIdx.x; task < tasks; task += gridDim.x < slots ? gridDim.x : slots) work(task);
}

/// How many blocks to give `bytes` of scratch memory each.
inline std::uint32_t slot_count(const Session& session, std::size_t tasks, std::size_t bytes) {
    constexpr std::size_t scratch_budget = std::size_t{96} << 20;
    return static_cast<std::uint32_t>(
        std::min({tasks, std::size_t{2} * session.multiprocessors(), scratch_budget / (bytes + 1) + 1}));
}

}  // namespace sinew::gpu
