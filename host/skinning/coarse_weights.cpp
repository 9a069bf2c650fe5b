#include "skinning/coarse_weights.hpp"

#include <algorithm>

#include "kernels/parallel.hpp"

namespace sinew {

MethodSetting nodes_setting(std::size_t preset) {
    return {"nodes", "A mesh with over twice this many vertices is solved on about this many, and interpolated.",
            static_cast<double>(preset), 100, 1e6};
}

CoarseWeights zero_coarse_weights(const BindingTask& task) {
    CoarseWeights coarse{make_bones(task.skeleton, task.volume)};
    coarse.graph = make_skin_graph(*task.context.backend, task.surface, task.volume, coarse.bones,
                                   static_cast<std::size_t>(task.setting("nodes")));
    coarse.values.resize(coarse.graph.size() * coarse.bones.size());
    return coarse;
}

void normalise_rows(std::span<float> values, std::size_t columns, float floor) {
    parallel_each(values.size() / columns, 1024, [&](std::size_t index) {
        const std::span<float> row = values.subspan(index * columns, columns);
        float sum = 0;
        for (const float value : row) {
            if (value > floor) sum += value - floor;
        }
        if (sum > 0) {
            for (float& value : row) value = std::max(value - floor, 0.0F) / sum;
            return;
        }
        const auto greatest = std::ranges::max_element(row);
        std::ranges::fill(row, 0.0F);
        *greatest = 1;
    });
}

}  // namespace sinew
