// Dionne and de Lasa, "Geodesic voxel binding for production character meshes", 2013.
#include <algorithm>

#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {
namespace {

/// A vertex's distance d to a bone is its voxel's geodesic distance plus its offset from that voxel's centre, over the
/// diagonal of the model's box. Its weight is 1 / ((1 − α) d + α d²)².
WeightSolution bind_by_geodesics(const BindingTask& task) {
    CoarseWeights coarse = zero_coarse_weights(task);
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    const float alpha = task.setting("alpha"), size = length(task.surface.box.size());
    coarse.values = path_lengths(*task.context.backend, task.volume, coarse.bones, graph.voxels);
    parallel_each(graph.size(), 1024, [&](std::size_t node) {
        const float offset = distance(graph.positions[node], task.volume.centre(graph.voxels[node]));
        for (float& value : std::span(&coarse.values[node * count], count)) {
            const float d = std::clamp((value + offset) / size, min_bone_distance, 1e3F);
            const float falloff = (1 - alpha) * d + alpha * d * d;
            value = 1 / (falloff * falloff);
        }
    });
    normalise_rows(coarse.values, count);
    return {std::move(coarse)};
}

}  // namespace

BindingMethod geodesic_method() {
    return {"geodesic",
            "Weights fall with the distance through the voxels to each bone (Dionne and de Lasa).",
            {{"alpha", "The paper's stiffness, from 0 to 1; more gives narrower blends.", 0.7, 0, 1},
             nodes_setting(default_node_count)},
            bind_by_geodesics};
}

}  // namespace sinew
