// The default method: a network says how strongly each bone heats each node, diffusion over the surface makes the
// weights, and shells that are dominated by one bone become rigid. tools/train/weight_solve.py takes the same steps.
#include <algorithm>

#include "core/smoothstep.hpp"
#include "kernels/backend.hpp"
#include "skinning/binding.hpp"
#include "skinning/deform_bones.hpp"
#include "skinning/methods/back_accessories.hpp"
#include "skinning/methods/eyes.hpp"
#include "skinning/methods/fitted_network.hpp"
#include "skinning/methods/source_query.hpp"
#include "skinning/mirror.hpp"

namespace sinew {
namespace {

/// A shell goes from smooth to rigid as its owner's mean weight goes from this much below its threshold to this much
/// above.
constexpr float rigid_band = 0.08F;

struct ShellOwner {
    std::size_t bone = 0;  ///< With the greatest mean weight on the shell.
    float rigidity = 0;    ///< From 0 to 1.
};

/// For each of the query's shells.
std::vector<ShellOwner> shell_owners(const SourceQuery& query, std::span<const NodeSources> sources,
                                     const CoarseWeights& coarse) {
    const Csr<std::uint32_t> members = indices_by_label(query.shell_of, query.shells.size());
    std::vector<ShellOwner> owners(members.size());
    std::vector<float> means(query.bones.size());
    for (std::size_t shell = 0; shell < members.size(); ++shell) {
        std::ranges::fill(means, 0.0F);
        float threshold = 0;
        for (const std::uint32_t node : members[shell]) {
            const float share = coarse.graph.areas[node] / query.shells[shell].area;
            const float* const row = &coarse.values[node * means.size()];
            for (std::size_t bone = 0; bone < means.size(); ++bone) means[bone] += share * row[bone];
            threshold += share * sources[node].rigid_threshold;
        }
        const auto largest = std::ranges::max_element(means);
        owners[shell] = {static_cast<std::size_t>(largest - means.begin()),
                         smoothstep(*largest - threshold, -rigid_band, rigid_band)};
    }
    return owners;
}

void make_shells_rigid(const SourceQuery& query, std::span<const ShellOwner> owners, std::span<float> values) {
    const std::size_t count = query.bones.size();
    for (std::size_t node = 0; node < query.shell_of.size(); ++node) {
        const ShellOwner owner = owners[query.shell_of[node]];
        if (owner.rigidity == 0) continue;
        const std::span<float> row = values.subspan(node * count, count);
        for (float& value : row) value *= 1 - owner.rigidity;
        row[owner.bone] += owner.rigidity;
    }
}

CoarseWeights diffuse_learned_heat(const BindingTask& task, const Skeleton& skeleton) {
    Backend& backend = *task.context.backend;
    CoarseWeights coarse{deform_bones(backend, skeleton, task.surface, task.volume)};
    coarse.graph = make_skin_graph(backend, task.surface, task.volume, coarse.bones,
                                   static_cast<std::size_t>(task.setting("nodes")));
    SourceQuery query = source_query(task.surface, task.volume, skeleton, coarse);
    query.blend = task.setting("blend");
    if (task.setting("back-gear") >= 0.5F) pin_back_accessories(skeleton, coarse.bones, coarse.graph, query);
    WeightSources sources = backend.weight_sources(*coarse.graph.mesh, *task.volume.solid, query);
    coarse.values = std::move(sources.diffused);

    const bool rigid_shells = task.setting("rigid-shells") >= 0.5F;
    const auto owners = rigid_shells ? shell_owners(query, sources.nodes, coarse) : std::vector<ShellOwner>{};
    normalise_rows(coarse.values, coarse.bones.size(), fitted_floor);
    if (rigid_shells) make_shells_rigid(query, owners, coarse.values);
    return coarse;
}

WeightSolution bind_automatically(const BindingTask& task) {
    const std::vector<Eyeball> eyeballs = find_eyeballs(task.skeleton, task.surface);
    CoarseWeights coarse = diffuse_learned_heat(task, without_eyes(task.skeleton, eyeballs));
    Mirror mirror;
    if (task.setting("mirror") >= 0.5F) mirror.bones = mirror_bones(coarse.bones);
    symmetrise(mirror, coarse);
    return {std::move(coarse), std::move(mirror), eyeballs};
}

}  // namespace

BindingMethod auto_method() {
    return {"auto",
            "A network chooses the bones, heat diffusion makes the weights, and hard parts stay rigid.",
            {{"blend", "A factor on the width of every blend.", 1, 0.1, 10},
             {"rigid-shells", "1 makes a shell rigid if one bone all but holds it; 0 never does.", 1, 0, 1},
             {"back-gear", "1 gives a biped's cape, pack or quiver to its chest; 0 does not.", 1, 0, 1},
             {"mirror", "1 gives a symmetric body and skeleton exactly symmetric weights; 0 does not.", 1, 0, 1},
             nodes_setting(default_node_count)},
            bind_automatically};
}

}  // namespace sinew
