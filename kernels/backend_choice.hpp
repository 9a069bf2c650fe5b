#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "kernels/cuda_loader.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// The size from which a lone model is given to the GPU. Starting CUDA and its libraries takes about as long as the
/// CPU's kernels do on such a model; this is an estimate, which tools/gpu-check measures both sides of.
inline constexpr std::size_t triangles_that_repay_a_gpu = 1'000'000;

/// The backend for a model of this many triangles. Throws if `BackendChoice::cuda` cannot run. Where an automatic
/// choice wants the GPU and cannot have it, now or midway, the CPU takes over and `note` is told why; so `note` must
/// outlive the backend.
std::unique_ptr<Backend> choose_backend(const RunOptions& run, std::size_t triangles, std::string& note,
                                        const CudaFiles& files = {});

}  // namespace sinew
