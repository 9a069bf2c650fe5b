// The part of CUDA's language and runtime that the backend uses, for a host compiler. docs/gpu.md describes it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>

#pragma GCC visibility push(default)

#define __global__
#define __device__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
// Blocks run one after another, so each finds in it what the last one left.
#define __shared__ static

#define CUDART_VERSION 13000

enum cudaError_t {
    cudaSuccess = 0,
    cudaErrorMemoryAllocation = 2,
    cudaErrorLaunchFailure = 719,
    cudaErrorUnknown = 999
};
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount = 16 };
enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };
enum cudaMemAllocationType { cudaMemAllocationTypePinned = 1 };
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1 };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold = 4 };
enum cudaDataType { CUDA_R_64F = 1 };
constexpr unsigned cudaStreamNonBlocking = 1, cudaHostAllocDefault = 0, cudaDeviceScheduleBlockingSync = 4;

using cudaStream_t = struct EmulatedStream*;
using cudaMemPool_t = struct EmulatedPool*;

struct dim3 {
    unsigned x, y;  // The backend's grids have two dimensions, and its blocks one.

    constexpr dim3(unsigned width = 1, unsigned height = 1) : x(width), y(height) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    cudaStream_t stream;
};

struct cudaMemPoolProps {
    cudaMemAllocationType allocType;
    struct {
        cudaMemLocationType type;
        int id;
    } location;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t bytes, cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);

namespace sinew::emulator {

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread);

/// Stops the program if any word of a kernel's argument points into the host's memory.
void require_no_host_pointer(const void* argument, std::size_t bytes);

/// Waits for the block, and returns whether any of its threads voted yes. All must wait on the same `line`.
bool block_barrier(bool vote, int line);

/// Waits for the warp, and returns the value of the lane `gap` further on, or the caller's own if there is none.
std::uint64_t shuffle_down(unsigned mask, std::uint64_t value, unsigned gap);

template <typename Argument>
void check_argument(Argument argument) {
    static_assert(std::is_trivially_copyable_v<Argument>, "a kernel's arguments are copied as bytes");
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&argument);
    require_no_host_pointer(&argument, sizeof argument);
#endif
}

}  // namespace sinew::emulator

#pragma GCC visibility pop

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
    return [&](Parameters... converted) {
        (sinew::emulator::check_argument(converted), ...);
        return sinew::emulator::launch(*config, [=] { kernel(converted...); });
    }(arguments...);
}

inline void __syncthreads(int line = __builtin_LINE()) {
    sinew::emulator::block_barrier(false, line);
}

inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return sinew::emulator::block_barrier(vote != 0, line);
}

template <typename Value>
Value __shfl_down_sync(unsigned mask, Value value, unsigned gap) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    bits = sinew::emulator::shuffle_down(mask, bits, gap);
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}

// Threads take turns only at barriers, so plain code is atomic.
template <typename Integer>
Integer atomicOr(Integer* at, Integer value) {
    const Integer old = *at;
    *at = old | value;
    return old;
}

inline unsigned atomicXor(unsigned* at, unsigned value) {
    return std::exchange(*at, *at ^ value);
}

template <typename Integer>
Integer atomicAdd(Integer* at, Integer value) {
    return std::exchange(*at, *at + value);
}

template <typename Integer>
Integer atomicMin(Integer* at, Integer value) {
    return std::exchange(*at, value < *at ? value : *at);
}

template <typename Integer>
Integer atomicMax(Integer* at, Integer value) {
    return std::exchange(*at, value > *at ? value : *at);
}

inline unsigned atomicExch(unsigned* at, unsigned value) {
    return std::exchange(*at, value);
}

inline unsigned atomicCAS(unsigned* at, unsigned expected, unsigned value) {
    return std::exchange(*at, *at == expected ? value : *at);
}
