#include "kernels/cuda_loader.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>

#include "kernels/parallel.hpp"
#include "kernels/simd_loops.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

// From cuda.h, whose values never change.
constexpr int driver_has_no_device = 100, driver_is_a_stub = 34;
constexpr int capability_major = 75, capability_minor = 76, has_memory_pools = 115;

/// CUDA 12, and compute capability 7.5, the oldest that CUDA 13 compiles for.
constexpr int oldest_driver = 12000, oldest_capability = 75;

/// Only the first start in a process takes any time.
std::atomic<double> seconds_in_driver_start = 0;

[[noreturn]] void refuse_gpu(const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::backend, "", cause, remedy + ", or use --backend cpu.");
}

/// Neither library is ever unloaded: both keep threads and state of their own.
class Driver {
public:
    explicit Driver(const std::string& file) : library_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        if (library_ == nullptr) refuse_missing();
        call("cuDriverGetVersion", &version_);
    }

    [[nodiscard]] std::string version() const {
        return std::to_string(version_ / 1000) + "." + std::to_string(version_ % 1000 / 10);
    }

    /// Starts the driver, and counts its cards: at least one.
    [[nodiscard]] int start() const {
        if (version_ < oldest_driver) {
            refuse_gpu("the NVIDIA driver is too old: it supports only CUDA " + version(), "Update it");
        }
        const auto before = std::chrono::steady_clock::now();
        call("cuInit", 0U);
        seconds_in_driver_start += std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
        int count = 0;
        call("cuDeviceGetCount", &count);
        if (count == 0) refuse_empty();
        return count;
    }

    /// Fills in what it learns, and then throws if the card will not do.
    void examine(Device& device) const {
        int handle = 0, major = 0, minor = 0, pools = 0;
        char name[256] = {};
        std::size_t bytes = 0;
        call("cuDeviceGet", &handle, device.index);
        call("cuDeviceGetName", name, static_cast<int>(sizeof name - 1), handle);
        call("cuDeviceTotalMem_v2", &bytes, handle);
        call("cuDeviceGetAttribute", &major, capability_major, handle);
        call("cuDeviceGetAttribute", &minor, capability_minor, handle);
        call("cuDeviceGetAttribute", &pools, has_memory_pools, handle);
        device = {device.index, name, std::to_string(major) + "." + std::to_string(minor), bytes};
        if (10 * major + minor < oldest_capability) {
            refuse_gpu(device.name + " is not supported: its compute capability is " + device.capability,
                       "Pick a card of 7.5 or later with --device");
        }
        if (pools == 0) {
            refuse_gpu(device.name + " is not supported: it has no memory pools", "Pick another card with --device");
        }
    }

private:
    [[noreturn]] static void refuse_missing() {
        refuse_gpu("there is no device, because no NVIDIA driver is installed", "Install one");
    }

    [[noreturn]] static void refuse_empty() {
        refuse_gpu("there is no device: the NVIDIA driver sees no GPU", "Check nvidia-smi and CUDA_VISIBLE_DEVICES");
    }

    template <typename... Arguments>
    void call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
        if (function == nullptr) refuse_gpu(std::string("the NVIDIA driver is too old: it lacks ") + name, "Update it");
        const int status = function(arguments...);
        if (status == 0) return;
        if (status == driver_is_a_stub) refuse_missing();
        if (status == driver_has_no_device) refuse_empty();
        const auto describe = reinterpret_cast<int (*)(int, const char**)>(dlsym(library_, "cuGetErrorString"));
        const char* reason = nullptr;
        if (describe == nullptr || describe(status, &reason) != 0) reason = "unknown";
        refuse_gpu("the NVIDIA driver failed with error " + std::to_string(status) + " (" + reason + ")",
                   "Check nvidia-smi");
    }

    void* library_;
    int version_ = 0;
};

std::string module_file(const CudaFiles& files) {
    if (!files.module.empty()) return files.module;
    Dl_info own{};
    const bool found = dladdr(reinterpret_cast<void*>(&module_file), &own) != 0;
    const std::string library = found ? own.dli_fname : "";
    return library.substr(0, library.rfind('/') + 1) + "libsinew_cuda.so";
}

const CudaModule& load_module(const CudaFiles& files) {
    const std::string file = module_file(files);
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        refuse_gpu(std::string("the CUDA module cannot be loaded (") + dlerror() + ")",
                   "Build sinew where the CUDA Toolkit is installed and put its libraries on LD_LIBRARY_PATH");
    }
    const auto entry = reinterpret_cast<decltype(&sinew_cuda_module)>(dlsym(library, "sinew_cuda_module"));
    if (entry == nullptr || std::string(entry()->version) != SINEW_MODULE_VERSION) {
        refuse_gpu(file + " is not the CUDA module of this version of sinew", "Install sinew again");
    }
    return *entry();
}

Device examined_card(const Driver& driver, int device) {
    if (const int count = driver.start(); device < 0 || device >= count) {
        refuse_gpu("there is no device " + std::to_string(device) + ": the last is " + std::to_string(count - 1),
                   "Pick one that `sinew devices` lists");
    }
    Device card{device};
    driver.examine(card);
    return card;
}

/// The rest of the first line that starts so, or nothing.
std::string line_after(const char* file, const std::string& start) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(start)) return line.substr(start.size());
    }
    return "";
}

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(int device, const CudaFiles& files) {
    examined_card(Driver(files.driver), device);
    return load_module(files).open(device);
}

BackendSource share_cuda_card(int device, const CudaFiles& files) {
    examined_card(Driver(files.driver), device);
    return load_module(files).share(device);
}

void self_test(Backend& backend) {
    const std::uint32_t middle = 13;
    const auto solid = backend.voxelize(*backend.stage({}, {}), {{}, 1, 3, 3, 3}, {&middle, 1});
    const LinearSystem half{{1, {0, 1}, {0}, {2}}, {1, {0, 1}, {0}, {1}}};
    if (backend.cells(*solid) != std::vector{middle} || backend.values(*backend.solve(half)) != std::vector{0.5F}) {
        refuse_gpu("the GPU gave a wrong answer to a test", "Run tools/gpu-check and report what it finds");
    }
}

bool has_cuda_module(const CudaFiles& files) {
    return ::access(module_file(files).c_str(), R_OK) == 0;
}

std::vector<int> supported_cards(const CudaFiles& files) {
    const Driver driver(files.driver);
    std::vector<int> numbers;
    for (int index = 0, count = driver.start(); index < count; ++index) {
        try {
            numbers.push_back(examined_card(driver, index).index);
        } catch (const Error&) {
            if (numbers.empty() && index + 1 == count) throw;
        }
    }
    return numbers;
}

std::string card_key(int device, const CudaFiles& files) {
    const Driver driver(files.driver);
    const Device card = examined_card(driver, device);
    static const std::string machine = line_after("/proc/driver/nvidia/version", "NVRM version:") + "; " +
                                       std::to_string(std::thread::hardware_concurrency()) + " threads of" +
                                       line_after("/proc/cpuinfo", "model name\t:");
    return "sinew " SINEW_MODULE_VERSION "; " + card.name + ", " + std::to_string(card.memory_bytes >> 20) +
           " MiB; CUDA " + driver.version() + machine;
}

double driver_start_seconds() {
    return seconds_in_driver_start;
}

Devices survey_devices(const CudaFiles& files) {
    Devices found{thread_count(), cpu::runnable_loops().front()->name};
    try {
        const Driver driver(files.driver);
        found.driver = driver.version();
        for (int index = 0, count = driver.start(); index < count; ++index) {
            Device& card = found.gpus.emplace_back(Device{index});
            try {
                driver.examine(card);
                self_test(*load_module(files).open(index));
            } catch (const Error& error) {
                card.problem = error.what();
            }
        }
    } catch (const Error& error) {
        found.problem = error.what();
    }
    return found;
}

}  // namespace sinew
