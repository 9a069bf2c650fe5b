#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinew/export.hpp"

namespace sinew {

struct Device {
    int index = 0;  ///< For `RunOptions::device`.
    std::string name;
    std::string capability;  ///< CUDA's compute capability, such as "9.0".
    std::uint64_t memory_bytes = 0;
    std::string problem;  ///< Why it cannot be used and what to do, in whole sentences. Empty if it can.
};

/// What this machine has to compute with.
struct Devices {
    int threads = 0;
    std::string instruction_set;  ///< Of the CPU backend's inner loops, such as "AVX2".
    std::string driver;           ///< The newest CUDA that the NVIDIA driver supports, such as "13.0". May be empty.
    std::vector<Device> gpus;
    std::string problem;  ///< Why `gpus` is empty, if it is.
};

/// Looks for GPUs and gives each a moment's work, which takes as long as starting CUDA does.
SINEW_API Devices find_devices();

/// As docs/gpu.md describes it.
SINEW_API std::string to_json(const Devices& devices);

}  // namespace sinew
