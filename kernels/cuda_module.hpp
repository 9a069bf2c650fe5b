// All that the library knows of the CUDA module, libsinew_cuda.so.
#pragma once

#include <memory>

#include "kernels/backend.hpp"
#include "sinew/export.hpp"

namespace sinew {

struct CudaModule {
    /// The project's version. `Backend` is no stable interface, so a module serves only its own version's library.
    const char* version;

    /// Throws `ErrorKind::backend`, as does any call of the backend when the GPU fails.
    std::unique_ptr<Backend> (*open)(int device);
};

}  // namespace sinew

extern "C" SINEW_API const sinew::CudaModule* sinew_cuda_module();
