// Baran and Popović, "Automatic rigging and animation of 3D characters", 2007, section 4.
#include <algorithm>
#include <cmath>

#include "core/bvh.hpp"
#include "kernels/backend.hpp"
#include "kernels/diffusion/system.hpp"
#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {
namespace {

/// Bones whose distances are within this ratio are equally near, and share the heat.
constexpr float tie_ratio = 1.0001F;

/// The factor on the heat of a node whose nearest bone is occluded; the paper has 0. It is negligible near any
/// unoccluded node, but keeps the system regular for a fully occluded shell, such as an eye.
constexpr float occluded_heat = 1e-4F;

/// −Δw + H w = H p, where p marks a node's nearest bones, and H is c / d² if the segment to them stays inside the
/// shell.
WeightSolution bind_by_heat(const BindingTask& task) {
    CoarseWeights coarse = zero_coarse_weights(task);
    const SkinGraph& graph = coarse.graph;
    const std::vector<Bone>& bones = coarse.bones;
    const Bvh bvh(graph.positions, graph.triangles, graph.shells);
    const float strength = task.setting("heat"), facing = task.setting("facing");
    parallel_each(graph.size(), 256, [&](std::size_t node) {
        const Vec3 point = graph.positions[node];
        const std::span<float> row(&coarse.values[node * bones.size()], bones.size());
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            const Vec3 away = point - bones[bone].nearest(point);
            const float straight = std::max(length(away), min_bone_distance);
            row[bone] = straight / (1.001F - facing * (1 - dot(away, graph.normals[node]) / straight) / 2);
        }
        const float nearest = std::ranges::min(row), heat = strength * graph.areas[node] / (nearest * nearest);
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            if (row[bone] > nearest * tie_ratio) {
                row[bone] = 0;
                continue;
            }
            const Vec3 closest = bones[bone].nearest(point);
            const bool outside = dot(point - closest, graph.normals[node]) < 0;
            row[bone] = outside || bvh.blocks(point, closest, graph.shells[node]) ? heat * occluded_heat : heat;
        }
    });
    const Csr<Source> sources(graph.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
                if (const float heat = coarse.values[node * bones.size() + bone]; heat > 0) add(node, {bone, heat});
            }
        }
    });
    Backend& backend = *task.context.backend;
    coarse.values = backend.values(*backend.solve(diffusion_system(graph.links, sources, {}, bones.size())));
    normalise_rows(coarse.values, bones.size(), task.setting("floor"));
    return {std::move(coarse)};
}

}  // namespace

BindingMethod heat_method() {
    return {
        "heat",
        "Heat spreads over the skin from the nearest bone in sight (Baran and Popović).",
        {{"heat", "The paper's c, which is 1 there; more gives narrower blends.", 4, 0.01, 1000},
         {"facing", "How much farther a bone counts when the skin faces it, from 0, as in the paper, to 1.", 1, 0, 1},
         {"floor", "This much is taken from every weight, which is 0 in the paper.", 0.02, 0, 0.5},
         nodes_setting(default_node_count)},
        bind_by_heat};
}

}  // namespace sinew
