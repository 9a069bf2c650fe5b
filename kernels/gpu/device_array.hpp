#pragma once

#include <algorithm>
#include <cstdint>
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

    /// Forgets the values after the first `count`.
    void truncate(std::size_t count) { size_ = std::min(size_, count); }

    /// Sizes `values` for at most `count` of the array, which arrive by the session's next wait.
    void fetch(std::vector<Value>& values, std::size_t count = SIZE_MAX) const {
        values.resize(std::min(count, size_));
        session_->fetch(values.data(), data_, values.size() * sizeof(Value));
    }

    /// After that wait, cuts `values` to the `count` that only the device knew. If more than were fetched, it waits
    /// again.
    void settle(std::vector<Value>& values, std::size_t count) const {
        if (count > values.size()) {
            fetch(values, count);
            session_->wait();
        }
        values.resize(count);
    }

    /// Waits for the stream, so whatever was fetched arrives too.
    [[nodiscard]] std::vector<Value> download() const {
        std::vector<Value> values;
        fetch(values);
        if (size_ > 0) session_->wait();
        return values;
    }

private:
    Session* session_;
    Value* data_;
    std::size_t size_;
};

template <typename Value>
DeviceArray<Value> filled(Session& session, std::size_t count, int byte) {
    DeviceArray<Value> array(session, count);
    array.fill_bytes(byte);
    return array;
}

template <typename Value>
DeviceArray<Value> zeros(Session& session, std::size_t count) {
    return filled<Value>(session, count, 0);
}

/// See `Session::constant`.
template <typename Value>
const Value* constant(Session& session, std::span<const Value> values) {
    return static_cast<const Value*>(session.constant(std::as_bytes(values)));
}

/// The arrays of one call, which last until it ends. A kernel's job can take their addresses as they are made.
class Scratch {
public:
    explicit Scratch(Session& session) : session_(session) {}

    template <typename Value>
    Value* unwritten(std::size_t count) {
        return reinterpret_cast<Value*>(arrays_.emplace_back(session_, count * sizeof(Value)).data());
    }

    template <typename Value>
    Value* filled(std::size_t count, int byte = 0) {
        Value* const values = unwritten<Value>(count);
        arrays_.back().fill_bytes(byte);
        return values;
    }

    template <typename Value>
    const Value* copy(std::span<const Value> values) {
        return reinterpret_cast<const Value*>(arrays_.emplace_back(session_, std::as_bytes(values)).data());
    }

private:
    Session& session_;
    std::vector<DeviceArray<std::byte>> arrays_;
};

}  // namespace sinew::gpu
