#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/cuda_loader.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// A backend on the job's GPU, in this process or in the one that owns it. Throws `ErrorKind::backend`.
std::unique_ptr<Backend> open_card(const RunOptions& run, const CudaFiles& files = {});

/// The CPU backend, unless `BackendChoice::cuda` is stated. Throws `ErrorKind::backend` if that cannot start.
std::unique_ptr<Backend> choose_backend(const RunOptions& run, const CudaFiles& files = {});

/// Runs `job` on the chosen backend. If a GPU fails during it, or one that is shared cannot be had just now, runs it
/// from its start on the CPU, with a sentence that says why in `note`. That is empty on the first run.
void run_on_backend(const RunOptions& run, const std::function<void(Backend&, const std::string& note)>& job,
                    const CudaFiles& files = {});

}  // namespace sinew
