#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernels/gpu/session.hpp"

namespace sinew::gpu {

/// An array in a session's pool. It is made and freed in the order of the stream, so it may go out of scope while
/// kernels that use it are still queued.
template <typename Value>
class DeviceArray {
public:
    /// Starts unwritten.
    DeviceArray(Session& session, std::size_t count)
        : session_(&session), data_(static_cast<Value*>(session.allocate(count * sizeof(Value)))), size_(count) {}

    DeviceArray(Session& session, std::span<const Value> values) : DeviceArray(session, values.size()) {
        session.upload(data_, values.data(), values.size_bytes());
    }

    DeviceArray(DeviceArray&& other) noexcept
        : session_(other.session_), data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

    void swap(DeviceArray& other) noexcept {
        std::swap(session_, other.session_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    ~DeviceArray() { session_->release(data_); }

    [[nodiscard]] Value* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    void fill_bytes(int byte) { session_->fill(data_, byte, size_ * sizeof(Value)); }

    // Both wait for the stream.
    [[nodiscard]] std::vector<Value> download() const {
        std::vector<Value> values(size_);
        session_->download(values.data(), data_, size_ * sizeof(Value));
        return values;
    }
    [[nodiscard]] Value download_last() const {
        Value value;
        session_->download(&value, data_ + size_ - 1, sizeof(Value));
        return value;
    }

private:
    Session* session_;
    Value* data_;
    std::size_t size_;
};

template <typename Value>
DeviceArray<Value> zeros(Session& session, std::size_t count) {
    DeviceArray<Value> array(session, count);
    array.fill_bytes(0);
    return array;
}

}  // namespace sinew::gpu
