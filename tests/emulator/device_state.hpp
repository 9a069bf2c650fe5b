// What the emulator's stand-ins share.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <mutex>
#include <vector>

#include "tests/emulator/emulator.hpp"

/// Work waits here until the host synchronises, so a host that does not wait sees nothing done.
struct EmulatedStream {
    int device;
    std::vector<std::function<void()>> queue;

    struct Allocation {
        std::size_t bytes;
        bool freed;  ///< By the host; the stream has yet to get there.
    };
    std::map<const std::byte*, Allocation> allocations;
};

namespace sinew::emulator {

/// Stops the program unless the condition holds. A status would let the backend's fallback hide the mistake.
void require(bool condition, const char* rule);

/// One call of a stand-in: it holds the emulator's lock, is counted, and may be the one that the test has made to fail.
class Call {
public:
    explicit Call(const char* name);

    [[nodiscard]] bool fails() const { return fails_; }

    /// For the runtime's calls, which also keep their error for `cudaGetLastError`.
    [[nodiscard]] cudaError_t status() const;

private:
    std::lock_guard<std::mutex> lock_;
    bool fails_;
};

/// The error that this thread has not yet read.
cudaError_t& last_error();

int& live_handles();

/// Requires a live stream of the calling thread's current device.
EmulatedStream& usable(cudaStream_t stream);

/// Requires the bytes to lie in one live allocation of the stream.
void require_on_device(cudaStream_t stream, const void* memory, std::size_t bytes);

/// Requires two arrays not to overlap.
void require_apart(const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes);

/// Runs every thread of a grid, with blocks and threads in a shuffled order.
void run_grid(dim3 blocks, unsigned threads, const std::function<void()>& thread);

}  // namespace sinew::emulator
