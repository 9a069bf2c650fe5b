// Weights that fall with the straight-line distance to each bone (Shepard's interpolation, 1968).
#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {
namespace {

WeightSolution bind_by_envelopes(const BindingTask& task) {
    CoarseWeights coarse = zero_coarse_weights(task);
    const std::size_t count = coarse.bones.size();
    const float falloff = task.setting("falloff");
    parallel_each(coarse.graph.size(), 256, [&](std::size_t node) {
        const Vec3 point = coarse.graph.positions[node];
        const std::span<float> row(&coarse.values[node * count], count);
        for (std::size_t bone = 0; bone < count; ++bone) {
            row[bone] = std::max(distance(point, coarse.bones[bone].nearest(point)), min_bone_distance);
        }
        const float nearest = std::ranges::min(row);
        for (float& value : row) value = std::pow(nearest / value, falloff);
    });
    normalise_rows(coarse.values, count);
    return {std::move(coarse)};
}

}  // namespace

BindingMethod envelope_method() {
    return {"envelope",
            "Weights fall with the straight-line distance to each bone.",
            {{"falloff", "The power of the distance; more gives narrower blends.", 6, 0.5, 32},
             nodes_setting(default_node_count)},
            bind_by_envelopes};
}

}  // namespace sinew
