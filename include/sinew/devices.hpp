#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinew/export.hpp"

namespace sinew {

/// What `BackendChoice::automatic` found when it rigged the same models on the CPU and on one GPU.
struct BackendTrial {
    bool many_jobs = false;  ///< In a batch or a service, as against one large model with every core.
    int rigs = 0;
    std::uint64_t triangles = 0;              ///< Of all those rigs.
    double cpu_seconds = 0, gpu_seconds = 0;  ///< Likewise.
    double start_seconds = 0;                 ///< To start the GPU, which `gpu_seconds` leaves out.
    bool agreed = true;
    std::string choice;  ///< "cuda" or "cpu". Empty while the trial needs more rigs.
};

struct Device {
    int index = 0;  ///< For `RunOptions::device`.
    std::string name;
    std::string capability;  ///< CUDA's compute capability, such as "9.0".
    std::uint64_t memory_bytes = 0;
    std::string problem;               ///< Why it cannot be used and what to do, in whole sentences. Empty if it can.
    std::vector<BackendTrial> trials;  ///< With this driver and this version of sinew.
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
