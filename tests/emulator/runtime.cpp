// The CUDA runtime. Device memory is heap memory that AddressSanitizer keeps poisoned except while its own stream
// runs, so the host cannot touch it, and nor can another asset's kernels.
#include <fcntl.h>
#include <nvtx3/nvToolsExt.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "tests/emulator/device_state.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): clang's packages lack their header.
extern "C" void __asan_poison_memory_region(const volatile void* memory, std::size_t bytes);
extern "C" int __asan_address_is_poisoned(const volatile void* memory);
extern "C" void __asan_unpoison_memory_region(const volatile void* memory, std::size_t bytes);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

struct EmulatedPool {
    int device;
};

namespace sinew::emulator {
namespace {

/// Fresh memory holds this in each byte: a wild index, and a huge number.
constexpr int unwritten = 0x7B;

std::mutex one_at_a_time;
std::set<cudaStream_t> streams;
std::map<const std::byte*, std::size_t> pinned;
std::size_t allocated_bytes = 0;
thread_local int current_device = 0;

/// The entry that starts last at or before `memory`, or null.
template <typename Map>
auto* entry_before(Map& map, const void* memory) {
    const auto after = map.upper_bound(static_cast<const std::byte*>(memory));
    return after == map.begin() ? nullptr : &*std::prev(after);
}

bool is_on_device(cudaStream_t stream, const void* memory, std::size_t bytes) {
    const auto* found = entry_before(stream->allocations, memory);
    return found != nullptr && !found->second.freed &&
           static_cast<const std::byte*>(memory) + bytes <= found->first + found->second.bytes;
}

void drain(EmulatedStream& stream) {
    for (const auto& [memory, allocation] : stream.allocations) __asan_unpoison_memory_region(memory, allocation.bytes);
    for (const auto& work : std::exchange(stream.queue, {})) work();
    for (const auto& [memory, allocation] : stream.allocations) __asan_poison_memory_region(memory, allocation.bytes);
}

}  // namespace

Machine& machine() {
    static Machine state;
    return state;
}

Census census() {
    Census live{streams.size(), 0, live_handles()};
    for (cudaStream_t stream : streams) live.allocations += stream->allocations.size();
    return live;
}

void require(bool condition, const char* rule) {
    if (condition) return;
    std::fprintf(stderr, "emulator: %s\n", rule);
    std::abort();
}

Call::Call(const char* name) : lock_(one_at_a_time) {
    Machine& state = machine();
    const bool chosen = state.calls[name]++ == state.fault.after && state.fault.call == name;
    state.broken |= chosen && state.fault.sticky;
    fails_ = chosen || state.broken;
}

cudaError_t Call::status() const {
    return fails_ ? last_error() = (machine().broken ? cudaErrorLaunchFailure : cudaErrorUnknown) : cudaSuccess;
}

cudaError_t& last_error() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

int& live_handles() {
    static int count = 0;
    return count;
}

EmulatedStream& usable(cudaStream_t stream) {
    require(streams.contains(stream), "work goes to the default stream, or to one that was destroyed");
    require(stream->device == current_device, "work goes to a stream whose device is not the current one");
    return *stream;
}

void require_on_device(cudaStream_t stream, const void* memory, std::size_t bytes) {
    require(is_on_device(stream, memory, bytes), "an array does not lie within one allocation of its stream");
}

void require_apart(const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
    const auto *first = static_cast<const std::byte*>(a), *second = static_cast<const std::byte*>(b);
    require(first + a_bytes <= second || second + b_bytes <= first, "an output overlaps an input");
}

void require_no_host_pointer(const void* argument, std::size_t bytes) {
    // Heaps, stacks and libraries lie above this, and AddressSanitizer's own tables below.
    constexpr std::uintptr_t lowest_pointer = std::uintptr_t{0x50} << 40;
    const std::lock_guard lock(one_at_a_time);
    for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
        std::byte* word = nullptr;
        std::memcpy(static_cast<void*>(&word), static_cast<const std::byte*>(argument) + at, sizeof word);
        const auto address = reinterpret_cast<std::uintptr_t>(word);
        if (address < lowest_pointer || address >> 48 != 0) continue;
        if (std::ranges::any_of(streams, [&](cudaStream_t s) { return is_on_device(s, word, 0); })) continue;
        // Two counts side by side can make an address in AddressSanitizer's heap, so only live memory counts.
        // It catches any use of the rest itself.
        const bool readable = syscall(SYS_faccessat, AT_FDCWD, word, F_OK) == 0 || errno != EFAULT;
        require(!readable || __asan_address_is_poisoned(word) != 0, "a kernel is given a pointer to the host's memory");
    }
}

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread) {
    const Call call("cudaLaunchKernelEx");
    if (call.fails()) return call.status();
    const dim3 blocks = config.gridDim;
    const unsigned threads = config.blockDim.x;
    require(blocks.x >= 1 && blocks.x <= INT32_MAX && blocks.y >= 1 && blocks.y <= UINT16_MAX && threads >= 1 &&
                threads <= 1024,
            "a launch has no valid shape");
    usable(config.stream).queue.emplace_back([=, thread = std::move(thread)] { run_grid(blocks, threads, thread); });
    machine().last_device = current_device;
    return cudaSuccess;
}

}  // namespace sinew::emulator

using namespace sinew::emulator;

const char* cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation ? "out of memory" : "injected failure";
}

cudaError_t cudaGetLastError() {
    return std::exchange(last_error(), cudaSuccess);
}

cudaError_t cudaDriverGetVersion(int* version) {
    const Call call(__func__);
    if (!call.fails()) *version = machine().driver_version;
    return call.status();
}

cudaError_t cudaSetDevice(int device) {
    const Call call(__func__);
    if (!call.fails()) current_device = device;
    return call.status();
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    const Call call(__func__);
    if (!call.fails()) machine().waits_sleep = flags == cudaDeviceScheduleBlockingSync;
    return call.status();
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) {
    const Call call(__func__);
    if (!call.fails()) *value = 1;  // So few multiprocessors that most threads take several items.
    return call.status();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    const Call call(__func__);
    require(flags == cudaStreamNonBlocking, "a stream would wait for the default stream");
    if (!call.fails()) streams.insert(*stream = new EmulatedStream{current_device});
    return call.status();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    const Call call(__func__);
    require(streams.contains(stream), "the host waits for the default stream, or for one that was destroyed");
    drain(*stream);
    return call.status();
}

// Whatever destroys or frees does so even when it is made to fail, so that a census shows only the backend's leaks.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const Call call(__func__);
    require(streams.erase(stream) == 1, "a stream is destroyed twice");
    drain(*stream);
    // Nothing can be freed on a device that cannot be made current.
    const bool unreachable = machine().broken || machine().fault.call == "cudaSetDevice";
    require(stream->allocations.empty() || unreachable, "device memory has leaked");
    for (const auto& [memory, allocation] : stream->allocations) {
        if (!allocation.freed) allocated_bytes -= allocation.bytes;
        std::free(const_cast<std::byte*>(memory));
    }
    delete stream;
    return call.status();
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    const Call call(__func__);
    if (call.fails()) return call.status();
    require(
        properties->allocType == cudaMemAllocationTypePinned && properties->location.type == cudaMemLocationTypeDevice,
        "a pool is not pinned to a device");
    *pool = new EmulatedPool{properties->location.id};
    ++live_handles();
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void* value) {
    const Call call(__func__);
    std::uint64_t threshold = 0;  // Its documented type. AddressSanitizer reports a smaller one.
    void* (*const volatile checked_copy)(void*, const void*, std::size_t) = std::memcpy;
    checked_copy(&threshold, value, sizeof threshold);
    return call.status();
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    const Call call(__func__);
    delete pool;
    --live_handles();
    return call.status();
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned) {
    const Call call(__func__);
    if (call.fails()) return call.status();
    pinned[static_cast<std::byte*>(*memory = std::malloc(bytes))] = bytes;
    ++live_handles();
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
    const Call call(__func__);
    require(pinned.erase(static_cast<std::byte*>(memory)) == 1, "memory that is not pinned is freed as pinned");
    std::free(memory);
    --live_handles();
    return call.status();
}

cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    const Call call(__func__);
    if (call.fails()) return call.status();
    require(pool->device == usable(stream).device, "a pool serves another device's stream");
    if (allocated_bytes + bytes > machine().memory_bytes || posix_memalign(memory, 256, bytes) != 0) {
        return last_error() = cudaErrorMemoryAllocation;
    }
    allocated_bytes += bytes;
    std::memset(*memory, unwritten, bytes);
    __asan_poison_memory_region(*memory, bytes);
    stream->allocations[static_cast<std::byte*>(*memory)] = {bytes, false};
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
    const Call call(__func__);
    const auto found = usable(stream).allocations.find(static_cast<std::byte*>(memory));
    require(found != stream->allocations.end() && !found->second.freed, "memory is freed twice, or on another stream");
    found->second.freed = true;
    allocated_bytes -= found->second.bytes;
    stream->queue.emplace_back([=] {
        stream->allocations.erase(found);
        std::free(memory);
    });
    return call.status();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    const Call call(__func__);
    if (call.fails()) return call.status();
    const bool upward = kind == cudaMemcpyHostToDevice;
    require_on_device(&usable(stream), upward ? to : from, bytes);
    const auto* host = static_cast<const std::byte*>(upward ? from : to);
    const auto* found = entry_before(pinned, host);
    require(found != nullptr && host + bytes <= found->first + found->second, "a copy uses memory that is not pinned");
    (upward ? machine().uploaded_bytes : machine().downloaded_bytes) += bytes;
    if (upward) machine().uploaded_in_range[machine().ranges.size()] += bytes;
    stream->queue.emplace_back([=] { std::memcpy(to, from, bytes); });
    return cudaSuccess;
}

int nvtxRangePushA(const char* name) {
    const std::lock_guard lock(one_at_a_time);
    machine().ranges.emplace_back(name);
    return ++live_handles();
}

int nvtxRangePop() {
    const std::lock_guard lock(one_at_a_time);
    return --live_handles();
}
