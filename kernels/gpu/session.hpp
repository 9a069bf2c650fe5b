// What one asset holds on a GPU: a stream, a memory pool, a pinned buffer and the libraries' handles.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "kernels/gpu/launch_merger.hpp"

namespace sinew::gpu {

/// Throws `ErrorKind::backend`.
[[noreturn]] void fail(const std::string& cause);

// Each throws unless the status is success. `action` finishes "the GPU could not".
void check(cudaError_t status, const char* action);
void check(cublasStatus_t status, const char* action);
void check(cusparseStatus_t status, const char* action);

/// A count as the `int` that the libraries take. Throws if it does not fit.
int as_count(std::size_t count);

/// For destructors, which cannot throw: whether a call succeeded.
template <typename Status>
bool succeeded(Status status) noexcept {
    if (status == Status{}) return true;
    // The runtime keeps an error until it is read, and CUB would take it for its own.
    static_cast<void>(cudaGetLastError());
    return false;
}

template <auto destroy>
struct Destroyer {
    template <typename Handle>
    void operator()(Handle handle) const noexcept {
        succeeded(destroy(handle));  // A handle that cannot be destroyed can only be abandoned.
    }
};

/// Owns a handle of CUDA or one of its libraries.
template <typename Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

class Session;

/// A card on which the launches of several assets are merged, and a host that waits sleeps.
struct SharedCard {
    explicit SharedCard(int index);

    int device;
    Owned<cudaStream_t, cudaStreamDestroy> stream;
    LaunchMerger merger;
    std::mutex guard;
    std::vector<std::unique_ptr<Session>> idle;
};

/// Work is queued on the stream, and the host waits only in `wait`, or when the pinned buffer is full.
class Session {
public:
    struct ReturnToCache {
        void operator()(Session* session) const noexcept;
    };
    using Lease = std::unique_ptr<Session, ReturnToCache>;

    /// A session that an earlier asset has finished with, or else a new one.
    static Lease lease(int device);

    /// Likewise, on a card that must outlive it.
    static Lease lease(SharedCard& card);

    explicit Session(int device, SharedCard* shared = nullptr);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Makes the device current on the calling thread. Throws if the session is invalid.
    void enter() const;

    /// Lasts for one call of the backend, during which other assets on a shared card wait for this one's launches.
    class Call {
    public:
        explicit Call(Session& session);
        ~Call();
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;

    private:
        Session& session_;
    };

    void launch(const Launch& launch);

    /// After a failure, the session takes no more work and is not leased again.
    void invalidate() noexcept { invalid_ = true; }

    void* allocate(std::size_t bytes);
    void release(void* memory) noexcept;
    void fill(void* memory, int byte, std::size_t bytes);

    /// `from` may change as soon as this returns.
    void upload(void* to, const void* from, std::size_t bytes);

    /// `to` is written by the next `wait`, which must come within the same call of the backend.
    void fetch(void* to, const void* from, std::size_t bytes);
    void wait();

    /// A copy on the device of an array that many assets use, such as a network's weights. It is sent only once, and
    /// stays until a few others have taken its place.
    const void* constant(std::span<const std::byte> bytes);

    [[nodiscard]] cudaStream_t stream() const { return (shared_ != nullptr ? shared_->stream : stream_).get(); }
    [[nodiscard]] unsigned multiprocessors() const { return static_cast<unsigned>(multiprocessors_); }

    // Made on first use, since they take far longer than a stream.
    cublasHandle_t dense();
    cusparseHandle_t sparse();

private:
    struct Fetch {
        void* to;
        const std::byte* pinned;
        std::size_t bytes;
    };
    struct Constant {
        std::vector<std::byte> bytes;
        void* memory;
    };

    std::byte* claim_pinned(std::size_t bytes);

    int device_, multiprocessors_ = 0;
    std::atomic<bool> invalid_ = false;  ///< A handle may be destroyed during another thread's call.
    SharedCard* shared_;
    LaunchMerger::Member member_;
    Owned<cudaStream_t, cudaStreamDestroy> stream_;  ///< Unless the card is shared.
    Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
    Owned<void*, cudaFreeHost> pinned_;
    std::size_t pinned_used_ = 0;
    std::vector<Fetch> fetches_;
    std::vector<Constant> constants_;  ///< The last to be used comes last.
    Owned<cublasHandle_t, cublasDestroy> dense_;
    Owned<cusparseHandle_t, cusparseDestroy> sparse_;
};

}  // namespace sinew::gpu
