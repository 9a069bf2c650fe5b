// The default method: geodesics choose the bones, and heat diffusion over the skin makes the weights.
#include <algorithm>
#include <cmath>

#include "bones.hpp"
#include "diffusion.hpp"
#include "methods.hpp"
#include "parallel.hpp"
#include "skin_graph.hpp"

namespace sinew {
namespace {

/// A path through voxels may be this much longer than a straight line, as a ratio and in cells, with nothing in the
/// way.
constexpr float path_slack = 1.08F, path_slack_cells = 1.5F;

Weights bind_automatically(const BindingTask& task) {
    Backend& backend = *task.context.backend;
    const std::vector<Bone> bones = make_bones(task.skeleton, task.volume);
    const SkinGraph graph = make_skin_graph(task.surface, task.volume, bones);
    const std::vector<float> paths = path_lengths(backend, task.volume, bones, graph.voxels);
    const float heat = task.setting("heat");
    std::vector<std::vector<Source>> sources(graph.size());
    parallel_each(graph.size(), 256, [&](std::size_t node) {
        std::vector<float> reaches(bones.size());
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            const Vec3 away = graph.positions[node] - bones[bone].nearest(graph.positions[node]);
            const float straight = std::max(length(away), 1e-4F);
            const float detour =
                paths[node * bones.size() + bone] - path_slack * straight - path_slack_cells * task.volume.grid.spacing;
            const float facing = (1 + dot(away, graph.normals[node]) / straight) / 2;
            reaches[bone] = (straight + 2 * std::max(detour, 0.0F)) / (facing + 1e-3F);
        }
        const float least = std::ranges::min(reaches);
        for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
            if (reaches[bone] <= least * 1.001F) sources[node].push_back({bone, heat / (least * least)});
        }
    });
    const auto solution = diffuse(backend, graph, sources, bones.size());
    return on_joints(backend.strongest(*solution, graph.blends, task.influences), bones);
}

}  // namespace

BindingMethod auto_method() {
    return {"auto",
            "Geodesics choose the bones, and heat diffusion over the skin makes the weights.",
            {{"heat", "How tightly skin clings to its bone; more gives narrower blends.", 4, 0.01, 1000}},
            bind_automatically};
}

}  // namespace sinew
