#include "kernels/backend_choice.hpp"

#include "kernels/sharing/card_link.hpp"
#include "sinew/error.hpp"

namespace sinew {

std::unique_ptr<Backend> open_card(const RunOptions& run, const CudaFiles& files) {
    return run.shared_card != nullptr ? run.shared_card->open() : make_cuda_backend(run.device, files);
}

std::unique_ptr<Backend> choose_backend(const RunOptions& run, const CudaFiles& files) {
    return run.backend == BackendChoice::cuda ? open_card(run, files) : make_cpu_backend();
}

void run_on_backend(const RunOptions& run, const std::function<void(Backend&, const std::string&)>& job,
                    const CudaFiles& files) {
    bool begun = false;
    try {
        const std::unique_ptr<Backend> backend = choose_backend(run, files);
        begun = true;
        job(*backend, "");
    } catch (const Error& error) {
        const bool may_retry = begun || (run.shared_card != nullptr && !run.shared_card->found_no_cards());
        if (error.kind() != ErrorKind::backend || !may_retry) throw;
        job(*make_cpu_backend(), "The job was run again on the CPU, because " + error.cause() + ".");
    }
}

}  // namespace sinew
