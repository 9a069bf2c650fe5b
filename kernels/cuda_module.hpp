// All that the library knows of the CUDA module, libsinew_cuda.so.
#pragma once

#include <functional>
#include <memory>

#include "kernels/backend.hpp"
#include "sinew/export.hpp"

namespace sinew {

using BackendSource = std::function<std::unique_ptr<Backend>()>;

struct CudaModule {
    /// The project's version. `Backend` is no stable interface, so a module serves only its own version's library.
    const char* version;

    /// Throws `ErrorKind::backend`, as does any call of the backend when the GPU fails.
    std::unique_ptr<Backend> (*open)(int device);

    /// For a process that does nothing but own the card. The backends of one source merge their launches.
    BackendSource (*share)(int device);
};

}  // namespace sinew

extern "C" SINEW_API const sinew::CudaModule* sinew_cuda_module();
