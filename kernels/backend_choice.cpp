#include "kernels/backend_choice.hpp"

#include "kernels/fallback.hpp"
#include "sinew/error.hpp"

namespace sinew {

std::unique_ptr<Backend> choose_backend(const RunOptions& run, std::size_t triangles, std::string& note,
                                        const CudaFiles& files) {
    if (run.backend == BackendChoice::cuda) return make_cuda_backend(run.device, files);
    if (run.backend == BackendChoice::cpu || (!run.many_jobs && triangles < triangles_that_repay_a_gpu)) {
        return make_cpu_backend();
    }
    try {
        return with_cpu_fallback(make_cuda_backend(run.device, files), [&note](const Error& error) {
            note = "The CPU finished the work, because " + error.cause() + ".";
        });
    } catch (const Error& error) {
        note = "The CPU did the work: " + error.cause() + ".";
        return make_cpu_backend();
    }
}

}  // namespace sinew
