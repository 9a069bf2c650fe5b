#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/gpu/launch.hpp"
#include "sinew/error.hpp"

namespace sinew::gpu {
namespace {

/// Holds a mesh of 200,000 triangles whole. Larger arrays pass through in pieces.
constexpr std::size_t pinned_bytes = std::size_t{8} << 20;

/// What a pool keeps for the next asset. It returns the rest to the driver when the stream is next waited for.
constexpr std::uint64_t kept_pool_bytes = std::uint64_t{256} << 20;

struct SessionCache {
    std::mutex guard;
    std::vector<Session*> sessions;
};

/// Never destroyed: by the time that static objects are, the CUDA runtime may have shut down.
SessionCache& session_cache() {
    static auto* const idle = new SessionCache;
    return *idle;
}

[[noreturn]] void fail_to(const char* action, const char* reason) {
    fail(std::string("the GPU could not ") + action + ": " + reason);
}

/// A kernel of our own, unlike `cudaMemsetAsync`, serves several assets at once.
template <typename Unit>
__device__ void fill_with(std::size_t count, Unit* memory, Unit value) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) memory[k] = value;
}

void check_driver() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "name its driver");
    if (driver / 1000 >= CUDART_VERSION / 1000) return;
    throw Error(ErrorKind::backend, "",
                "the NVIDIA driver is too old: it supports CUDA " + std::to_string(driver / 1000) +
                    ", and this build of sinew needs CUDA " + std::to_string(CUDART_VERSION / 1000),
                "Update the driver, or use --backend cpu.");
}

cudaStream_t new_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
    return stream;
}

/// The flag holds for the whole process, so it is set only in one that does nothing but own the card.
cudaStream_t new_stream_with_sleeping_waits(int device) {
    check_driver();
    check(cudaSetDevice(device), "start");
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "be waited for without spinning");
    return new_stream();
}

}  // namespace

void fail(const std::string& cause) {
    throw Error(ErrorKind::backend, "", cause,
                "Use --backend cpu, or run `sinew devices` and pick a card with --device.");
}

void check(cudaError_t status, const char* action) {
    if (!succeeded(status)) fail_to(action, cudaGetErrorString(status));
}

void check(cublasStatus_t status, const char* action) {
    if (!succeeded(status)) fail_to(action, cublasGetStatusString(status));
}

void check(cusparseStatus_t status, const char* action) {
    if (!succeeded(status)) fail_to(action, cusparseGetErrorString(status));
}

int as_count(std::size_t count) {
    if (count > INT_MAX) fail("the model is too large for the GPU's 32-bit indices");
    return static_cast<int>(count);
}

SharedCard::SharedCard(int index)
    : device(index), stream(new_stream_with_sleeping_waits(index)), merger(stream.get()) {}

Session::Lease Session::lease(SharedCard& card) {
    std::unique_ptr<Session> session;
    if (const std::lock_guard lock(card.guard); !card.idle.empty()) {
        session = std::move(card.idle.back());
        card.idle.pop_back();
    }
    if (!session) session = std::make_unique<Session>(card.device, &card);
    card.merger.join(session->member_);
    return Lease(session.release());
}

Session::Lease Session::lease(int device) {
    {
        const std::lock_guard lock(session_cache().guard);
        std::vector<Session*>& idle = session_cache().sessions;
        const auto found = std::find_if(idle.begin(), idle.end(), [&](Session* s) { return s->device_ == device; });
        if (found != idle.end()) {
            Session* const session = *found;
            idle.erase(found);
            return Lease(session);
        }
    }
    return Lease(new Session(device));
}

void Session::ReturnToCache::operator()(Session* session) const noexcept {
    SharedCard* const shared = session->shared_;
    if (shared != nullptr) shared->merger.leave(session->member_);
    // Waiting lets the pool shrink, and brings out a failure that the next asset would otherwise inherit.
    if (session->invalid_ || !succeeded(cudaSetDevice(session->device_)) ||
        !succeeded(cudaStreamSynchronize(session->stream()))) {
        delete session;
        return;
    }
    session->pinned_used_ = 0;
    if (shared != nullptr) {
        const std::lock_guard lock(shared->guard);
        shared->idle.emplace_back(session);
        return;
    }
    const std::lock_guard lock(session_cache().guard);
    session_cache().sessions.push_back(session);
}

Session::Session(int device, SharedCard* shared) : device_(device), shared_(shared) {
    check_driver();
    enter();
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device), "describe itself");
    if (shared == nullptr) stream_.reset(new_stream());

    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;  // Resident on the device, as against managed.
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), "make a memory pool");
    pool_.reset(pool);
    std::uint64_t kept = kept_pool_bytes;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "size its memory pool");

    void* pinned = nullptr;
    check(cudaHostAlloc(&pinned, pinned_bytes, cudaHostAllocDefault), "pin memory");
    pinned_.reset(pinned);
}

Session::~Session() {
    for (const Constant& kept : constants_) release(kept.memory);
    // Queued copies may still be reading the pinned buffer.
    succeeded(cudaSetDevice(device_));
    succeeded(cudaStreamSynchronize(stream()));
}

void Session::enter() const {
    if (invalid_) fail("the GPU failed in an earlier step");
    check(cudaSetDevice(device_), "start");
}

Session::Call::Call(Session& session) : session_(session) {
    session.enter();
    session.fetches_.clear();  // Those of a call that threw.
    if (session.shared_ != nullptr) session.shared_->merger.set_in_call(session.member_, true);
}

Session::Call::~Call() {
    if (session_.shared_ != nullptr) session_.shared_->merger.set_in_call(session_.member_, false);
}

void Session::launch(const Launch& launch) {
    check(shared_ != nullptr ? shared_->merger.launch(member_, launch)
                             : launch.queue({&launch.arguments, 1}, launch.blocks, stream()),
          "launch a kernel");
}

void* Session::allocate(std::size_t bytes) {
    void* memory = nullptr;
    if (bytes > 0) check(cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream()), "allocate memory");
    return memory;
}

void Session::release(void* memory) noexcept {
    if (memory == nullptr) return;
    if (!succeeded(cudaSetDevice(device_)) || !succeeded(cudaFreeAsync(memory, stream()))) invalidate();
}

void Session::fill(void* memory, int byte, std::size_t bytes) {
    const auto pattern = static_cast<std::uint8_t>(byte);
    if ((reinterpret_cast<std::uintptr_t>(memory) | bytes) % 4 == 0) {
        launch_each<fill_with<std::uint32_t>>(*this, bytes / 4, static_cast<std::uint32_t*>(memory),
                                              pattern * 0x01010101U);
    } else {
        launch_each<fill_with<std::uint8_t>>(*this, bytes, static_cast<std::uint8_t*>(memory), pattern);
    }
}

void Session::wait() {
    check(shared_ != nullptr ? shared_->merger.wait(member_) : cudaStreamSynchronize(stream()), "finish its work");
    for (const auto& [to, pinned, bytes] : std::exchange(fetches_, {})) std::memcpy(to, pinned, bytes);
    pinned_used_ = 0;
}

std::byte* Session::claim_pinned(std::size_t bytes) {
    constexpr std::size_t alignment = 256;
    if (pinned_used_ + bytes > pinned_bytes) wait();
    std::byte* const claimed = static_cast<std::byte*>(pinned_.get()) + pinned_used_;
    pinned_used_ += (bytes + alignment - 1) / alignment * alignment;
    return claimed;
}

void Session::upload(void* to, const void* from, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += pinned_bytes) {
        const std::size_t piece = std::min(bytes - done, pinned_bytes);
        std::byte* const pinned = claim_pinned(piece);
        std::memcpy(pinned, static_cast<const std::byte*>(from) + done, piece);
        check(cudaMemcpyAsync(static_cast<std::byte*>(to) + done, pinned, piece, cudaMemcpyHostToDevice, stream()),
              "receive data");
    }
}

void Session::fetch(void* to, const void* from, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += pinned_bytes) {
        const std::size_t piece = std::min(bytes - done, pinned_bytes);
        std::byte* const pinned = claim_pinned(piece);
        check(cudaMemcpyAsync(pinned, static_cast<const std::byte*>(from) + done, piece, cudaMemcpyDeviceToHost,
                              stream()),
              "return data");
        fetches_.push_back({static_cast<std::byte*>(to) + done, pinned, piece});
    }
}

const void* Session::constant(std::span<const std::byte> bytes) {
    constexpr std::size_t most_constants = 6;
    const auto found = std::find_if(constants_.begin(), constants_.end(), [&](const Constant& kept) {
        return kept.bytes.size() == bytes.size() && std::memcmp(kept.bytes.data(), bytes.data(), bytes.size()) == 0;
    });
    if (found != constants_.end()) {
        std::rotate(found, found + 1, constants_.end());
        return constants_.back().memory;
    }
    if (constants_.size() == most_constants) {
        release(constants_.front().memory);
        constants_.erase(constants_.begin());
    }
    constants_.push_back({{bytes.begin(), bytes.end()}, nullptr});
    upload(constants_.back().memory = allocate(bytes.size()), bytes.data(), bytes.size());
    return constants_.back().memory;
}

cublasHandle_t Session::dense() {
    if (!dense_) {
        cublasHandle_t handle = nullptr;
        check(cublasCreate(&handle), "start cuBLAS");
        dense_.reset(handle);
        check(cublasSetStream(handle, stream()), "give cuBLAS a stream");
    }
    return dense_.get();
}

cusparseHandle_t Session::sparse() {
    if (!sparse_) {
        cusparseHandle_t handle = nullptr;
        check(cusparseCreate(&handle), "start cuSPARSE");
        sparse_.reset(handle);
        check(cusparseSetStream(handle, stream()), "give cuSPARSE a stream");
    }
    return sparse_.get();
}

}  // namespace sinew::gpu
