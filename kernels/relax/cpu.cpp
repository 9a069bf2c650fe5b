#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/relax/rounds.hpp"

namespace sinew::cpu {

std::vector<float> relax(const Relaxation& problem) {
    std::vector<float> weights = problem.weights.values;
    std::vector<Vec3> scratch(2 * relaxation::poses_per_round * problem.positions.size());
    relaxation::descend(
        problem, [](const auto& array) { return array.data(); }, weights.data(), scratch.data(),
        [](std::size_t count, const auto& step) { parallel_each(count, 256, step); });
    return weights;
}

}  // namespace sinew::cpu
