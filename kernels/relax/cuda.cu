#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/steps.hpp"
#include "kernels/relax/rounds.hpp"

namespace sinew::gpu {

std::vector<float> relax(Session& session, const Relaxation& problem) {
    const DeviceArray<float> weights(session, problem.weights.values);
    const DeviceArray<Vec3> scratch(session, 2 * relaxation::poses_per_round * problem.positions.size());
    Scratch uploads(session);
    relaxation::descend(
        problem, [&](const auto& array) { return uploads.copy(std::span(array)); }, weights.data(), scratch.data(),
        [&](std::size_t count, const auto& step) { launch_steps(session, count, step); });
    return weights.download();
}

}  // namespace sinew::gpu
