// Finding GPUs and loading the CUDA module. Nothing of NVIDIA's is linked here, so the library starts anywhere.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/cuda_module.hpp"
#include "sinew/devices.hpp"

namespace sinew {

/// Names for `dlopen`. No option or variable of the product changes them.
struct CudaFiles {
    std::string driver = "libcuda.so.1";
    std::string module;  ///< If empty, libsinew_cuda.so beside this library.
};

/// Asks the driver about the card, and loads the module only if it will do. Throws `ErrorKind::backend`.
std::unique_ptr<Backend> make_cuda_backend(int device, const CudaFiles& files);

/// Likewise, for `CudaModule::share`.
BackendSource share_cuda_card(int device, const CudaFiles& files);

/// Gives a backend a moment's work. Throws `ErrorKind::backend` if it fails, or is wrong.
void self_test(Backend& backend);

// These three make no context and load no module.

bool has_cuda_module(const CudaFiles& files);

/// The cards that are new enough. Throws `ErrorKind::backend` if there are none.
SINEW_API std::vector<int> supported_cards(const CudaFiles& files);

/// One line that names the card, its driver, the processor and sinew's version. Throws `ErrorKind::backend`.
std::string card_key(int device, const CudaFiles& files);

/// What this process has spent on starting the driver.
double driver_start_seconds();

Devices survey_devices(const CudaFiles& files);

}  // namespace sinew
