#pragma once

#include <chrono>
#include <ctime>
#include <map>
#include <mutex>

#include "kernels/forwarding_backend.hpp"

namespace sinew::bench {

using Seconds = std::chrono::duration<double>;

inline Seconds wall_time() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

/// Of the whole process. Other work on the machine does not add to it.
inline Seconds processor_time() {
    return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

/// Adds up the time that a caller spends in another backend's calls.
class TimedBackend final : public ForwardingBackend<TimedBackend> {
public:
    TimedBackend(Backend& inner, Seconds (*now)()) : inner_(inner), now_(now) {}

    [[nodiscard]] std::string name() const override { return inner_.name(); }

    template <auto call, typename... Arguments>
    auto forward(const char* kernel, Arguments&&... arguments) {
        const auto start = now_();
        auto result = (inner_.*call)(std::forward<Arguments>(arguments)...);
        const auto spent = now_() - start;
        const std::scoped_lock lock(mutex_);
        taken += spent;
        by_kernel[kernel] += spent;
        return result;
    }

    std::chrono::duration<double, std::milli> taken{};
    std::map<std::string, Seconds> by_kernel;

private:
    Backend& inner_;
    Seconds (*now_)();
    std::mutex mutex_;
};

}  // namespace sinew::bench
