#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/cuda_loader.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// The CPU backend, unless `BackendChoice::cuda` is stated. Throws `ErrorKind::backend` if that cannot start.
std::unique_ptr<Backend> choose_backend(const RunOptions& run, const CudaFiles& files = {});

/// Runs `job` on the chosen backend. If the GPU fails during it, runs it again from its start on the CPU, with a
/// sentence that says why in `note`. That is empty on the first run.
void run_on_backend(const RunOptions& run, const std::function<void(Backend&, const std::string& note)>& job,
                    const CudaFiles& files = {});

}  // namespace sinew
