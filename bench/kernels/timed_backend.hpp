#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "kernels/forwarding_backend.hpp"

namespace sinew::bench {

/// Adds up the time that a caller spends in another backend's calls.
class TimedBackend final : public ForwardingBackend<TimedBackend> {
public:
    explicit TimedBackend(Backend& inner) : inner_(inner) {}

    [[nodiscard]] std::string name() const override { return inner_.name(); }

    template <auto call, typename... Arguments>
    auto forward(const char* kernel, Arguments&&... arguments) {
        const auto start = std::chrono::steady_clock::now();
        auto result = (inner_.*call)(std::forward<Arguments>(arguments)...);
        const auto spent = std::chrono::steady_clock::now() - start;
        const std::scoped_lock lock(mutex_);
        taken += spent;
        by_kernel[kernel] += spent;
        return result;
    }

    std::chrono::duration<double, std::milli> taken{};
    std::map<std::string, std::chrono::duration<double>> by_kernel;

private:
    Backend& inner_;
    std::mutex mutex_;
};

}  // namespace sinew::bench
