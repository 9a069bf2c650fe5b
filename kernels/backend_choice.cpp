#include "kernels/backend_choice.hpp"

#include "sinew/error.hpp"

namespace sinew {

std::unique_ptr<Backend> choose_backend(const RunOptions& run, const CudaFiles& files) {
    return run.backend == BackendChoice::cuda ? make_cuda_backend(run.device, files) : make_cpu_backend();
}

void run_on_backend(const RunOptions& run, const std::function<void(Backend&, const std::string&)>& job,
                    const CudaFiles& files) {
    const std::unique_ptr<Backend> backend = choose_backend(run, files);
    try {
        job(*backend, "");
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::backend || run.backend != BackendChoice::cuda) throw;
        job(*make_cpu_backend(), "The job was run again on the CPU, because " + error.cause() + ".");
    }
}

}  // namespace sinew
