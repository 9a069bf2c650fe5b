// Makes one launch of the same kernel's launches for several assets, each of which has a thread.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace sinew::gpu {

/// One asset's launch of a kernel, as launch.hpp describes it.
struct Launch {
    /// Queues the kernel once, for all these arguments. It differs from kernel to kernel.
    using Queue = cudaError_t (*)(std::span<const void* const> arguments, unsigned blocks, cudaStream_t stream);

    Queue queue = nullptr;
    std::size_t most_merged = 1;
    unsigned blocks = 0;
    const void* arguments = nullptr;
};

/// The assets share a stream. A thread that launches or waits is held until every other asset that is within a call of
/// its backend is held too. Then those that are furthest behind go on together, so that the rest are caught up with.
class LaunchMerger {
public:
    /// One asset.
    struct Member {
        bool in_call = false, held = false;
        const Launch* launch = nullptr;  ///< What it is held at; null for a wait.
        std::size_t position = 0;        ///< How far through a rig it seems to be.
        cudaError_t status = cudaSuccess;
        std::condition_variable resumed;
    };

    explicit LaunchMerger(cudaStream_t stream) : stream_(stream) {}

    void join(Member& member);
    void leave(Member& member);
    void set_in_call(Member& member, bool in_call);

    /// Returns once the launch is in the stream.
    cudaError_t launch(Member& member, const Launch& launch);

    /// Returns once all that was in the stream is done.
    cudaError_t wait(Member& member);

private:
    using Clock = std::chrono::steady_clock;

    cudaError_t hold(Member& member, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] Member* next_to_go() const;
    void prompt() const;
    void serve(const Member& first, std::unique_lock<std::mutex>& lock);

    cudaStream_t stream_;
    std::mutex guard_;
    std::vector<Member*> members_;
    std::map<Launch::Queue, std::size_t> positions_;  ///< Kernels, in the order in which they were first seen.
    bool serving_ = false;
    Clock::time_point patient_until_;
};

}  // namespace sinew::gpu
