// Finding GPUs and loading the CUDA module. Nothing of NVIDIA's is linked here, so the library starts anywhere.
#pragma once

#include <memory>
#include <string>

#include "kernels/backend.hpp"
#include "sinew/devices.hpp"

namespace sinew {

/// Names for `dlopen`. No option or variable of the product changes them.
struct CudaFiles {
    std::string driver = "libcuda.so.1";
    std::string module;  ///< If empty, libsinew_cuda.so beside this library.
};

/// Asks the driver about the card, and loads the module only if it will do. Throws `ErrorKind::backend`.
std::unique_ptr<Backend> make_cuda_backend(int device, const CudaFiles& files);

Devices survey_devices(const CudaFiles& files);

}  // namespace sinew
