// A driver and a CUDA module in one, which compute on the CPU, so that the real program can be run with "GPUs".
//
// STAND_IN_CARDS is their number. STAND_IN_LOG is a file that gains "DEVICE PROCESS" for each context that is made.
// STAND_IN_HABIT is "slow", "wrong" or "dead", or "crash" or "hang" for what the first context does at its first call.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "kernels/cuda_module.hpp"
#include "kernels/forwarding_backend.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

std::string setting(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

class StandIn final : public ForwardingBackend<StandIn> {
public:
    explicit StandIn(bool first) : first_(first) {}

    [[nodiscard]] std::string name() const override { return "cuda"; }

    template <auto call, typename... Arguments>
    auto forward(const char*, Arguments&&... arguments) {
        if (first_ && habit_ == "crash") std::_Exit(EXIT_FAILURE);
        if (first_ && habit_ == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
        const auto start = std::chrono::steady_clock::now();
        auto result = (*inner_.*call)(std::forward<Arguments>(arguments)...);
        if (habit_ == "slow") std::this_thread::sleep_for(4 * (std::chrono::steady_clock::now() - start));
        if constexpr (std::is_same_v<decltype(result), Weights>) {
            if (habit_ == "wrong") std::ranges::reverse(result.joints);
        }
        return result;
    }

private:
    bool first_;
    std::string habit_ = setting("STAND_IN_HABIT");
    std::unique_ptr<Backend> inner_ = make_cpu_backend();
};

BackendSource share_stand_in(int device) {
    const std::string log = setting("STAND_IN_LOG");
    const bool first = !std::filesystem::exists(log);
    std::ofstream(log, std::ios::app) << device << ' ' << ::getpid() << '\n';
    if (setting("STAND_IN_HABIT") == "dead") throw Error(ErrorKind::backend, "", "the card is dead", "Replace it.");
    return [first] { return std::make_unique<StandIn>(first); };
}

template <typename Value>
int answer_with(Value* place, Value value) {
    *place = value;
    return 0;
}

}  // namespace
}  // namespace sinew

const sinew::CudaModule* sinew_cuda_module() {
    static constexpr sinew::CudaModule entry{
        SINEW_MODULE_VERSION, [](int device) { return sinew::share_stand_in(device)(); }, sinew::share_stand_in};
    return &entry;
}

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" {
SINEW_API int cuInit(unsigned) {
    return 0;
}
SINEW_API int cuDriverGetVersion(int* version) {
    return sinew::answer_with(version, 13000);
}
SINEW_API int cuDeviceGetCount(int* count) {
    return sinew::answer_with(count, std::atoi(sinew::setting("STAND_IN_CARDS").c_str()));
}
SINEW_API int cuDeviceGet(int* handle, int index) {
    return sinew::answer_with(handle, index);
}
SINEW_API int cuDeviceGetName(char* name, int size, int) {
    std::snprintf(name, size, "Stand-in");
    return 0;
}
SINEW_API int cuDeviceTotalMem_v2(std::size_t* bytes, int) {
    return sinew::answer_with(bytes, std::size_t{1} << 30);
}
SINEW_API int cuDeviceGetAttribute(int* value, int, int) {
    return sinew::answer_with(value, 9);
}
}
// NOLINTEND(readability-identifier-naming)
