#include "backend_choice.hpp"

namespace sinew {

std::unique_ptr<Backend> choose_backend(Context& context, const RunOptions& run, std::size_t /*triangles*/) {
    if (run.backend == BackendChoice::cuda) {
        throw Error(ErrorKind::backend, context.file, "this build has no CUDA backend", "Use --backend cpu.");
    }
    return make_cpu_backend();
}

}  // namespace sinew
