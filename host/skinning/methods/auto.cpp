// The default method: features select the bones, heat diffusion over the surface makes the weights, and shells that are
// dominated by one bone become rigid.
#include "skinning/methods/auto.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/smoothstep.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/deform_bones.hpp"
#include "skinning/methods/back_accessories.hpp"
#include "skinning/methods/eyes.hpp"
#include "skinning/mirror.hpp"

namespace sinew {
namespace {

template <std::size_t size>
float linear_score(const std::array<float, size>& factors, const std::array<float, size>& features) {
    return std::inner_product(factors.begin(), factors.end(), features.begin(), 0.0F);
}

/// Keeps a heat or stiffness within float range, even for a distant outlier.
float bounded_exp(float exponent) {
    return std::exp(std::clamp(exponent, -20.0F, 20.0F));
}

WeightSolution bind_automatically(const BindingTask& task) {
    Backend& backend = *task.context.backend;
    Tuning tuning = fitted_tuning();
    tuning.heat[feature_bias] -= 2 * std::log(task.setting("blend"));  // A blend is as wide as 1 / √heat.
    if (task.setting("rigid-shells") < 0.5F) tuning.rigid_threshold = 2;
    const std::vector<Eyeball> eyeballs = find_eyeballs(task.skeleton, task.surface);
    CoarseWeights coarse;
    Mirror mirror;
    const SkinFeatures measured =
        compute_features(backend, task.surface, task.volume, without_eyes(task.skeleton, eyeballs),
                         static_cast<std::size_t>(task.setting("nodes")), coarse);
    solve_weights(backend, measured, tuning, coarse);
    if (task.setting("back-gear") >= 0.5F) bind_back_accessories(task.skeleton, task.surface, coarse);
    if (task.setting("mirror") >= 0.5F) mirror.bones = mirror_bones(coarse.bones);
    symmetrise(mirror, coarse);
    return {std::move(coarse), std::move(mirror), eyeballs};
}

}  // namespace

SkinFeatures compute_features(Backend& backend, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                              std::size_t node_count, CoarseWeights& coarse) {
    coarse.bones = deform_bones(backend, skeleton, surface, volume);
    coarse.graph = make_skin_graph(backend, surface, volume, coarse.bones, node_count);
    const SkinGraph& graph = coarse.graph;
    const Bvh bvh(graph.positions, graph.triangles, graph.shells);
    SkinFeatures measured{find_candidates(backend, surface, volume, graph, bvh, coarse.bones)};
    measured.contacts = find_contacts(graph, bvh, measured.candidates);
    return measured;
}

void bone_probabilities(std::span<const Candidate> candidates, const Tuning& tuning, std::span<float> probabilities) {
    for (std::size_t k = 0; k < candidates.size(); ++k)
        probabilities[k] = linear_score(tuning.choice, candidates[k].features);
    const float best = std::ranges::max(probabilities);
    float sum = 0;
    for (float& probability : probabilities) {
        probability = bounded_exp(probability - best);
        sum += probability;
    }
    for (float& probability : probabilities) probability /= sum;
}

Csr<Source> heat_sources(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning) {
    const Csr<Candidate>& of = measured.candidates.of;
    Csr<Source> sources(graph.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (const Candidate& candidate : of[node]) add(node, Source{candidate.bone});
        }
    });
    parallel_ranges(graph.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> probabilities;
        for (std::size_t node = begin; node < end; ++node) {
            probabilities.resize(of[node].size());
            bone_probabilities(of[node], tuning, probabilities);
            const float area = graph.areas[node] / (typical_radius * typical_radius);
            for (std::size_t k = 0; k < probabilities.size(); ++k) {
                sources[node][k].heat =
                    probabilities[k] * area * bounded_exp(linear_score(tuning.heat, of[node][k].features));
            }
        }
    });
    return sources;
}

std::vector<Spring> contact_springs(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning) {
    std::vector<Spring> springs;
    springs.reserve(measured.contacts.size());
    for (const auto& [node, anchor, features] : measured.contacts) {
        const float radius = measured.candidates.radii[node];
        springs.push_back(
            {node, anchor, bounded_exp(linear_score(tuning.spring, features)) * graph.areas[node] / (radius * radius)});
    }
    return springs;
}

std::vector<ShellOwner> shell_owners(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning,
                                     std::span<const float> values) {
    const std::vector<ShellVote>& shells = measured.candidates.shells;
    const Csr<std::uint32_t> members = indices_by_label(graph.shells, shells.size());
    std::vector<ShellOwner> owners(shells.size());
    std::vector<float> sums(values.size() / graph.size());
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        if (members[shell].empty()) continue;
        std::ranges::fill(sums, 0.0F);
        for (const std::uint32_t node : members[shell]) {
            const float* row = &values[node * sums.size()];
            for (std::size_t bone = 0; bone < sums.size(); ++bone) sums[bone] += graph.areas[node] * row[bone];
        }
        const auto largest = std::ranges::max_element(sums);
        owners[shell] = {
            static_cast<std::uint32_t>(largest - sums.begin()),
            *largest / shells[shell].area - tuning.rigid_threshold - tuning.rigid_need * shells[shell].needed};
    }
    return owners;
}

void solve_weights(Backend& backend, const SkinFeatures& measured, const Tuning& tuning, CoarseWeights& coarse) {
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    coarse.values = backend.values(*backend.solve(diffusion_system(graph, heat_sources(graph, measured, tuning),
                                                                   contact_springs(graph, measured, tuning), count)));
    const std::vector<ShellOwner> owners = shell_owners(graph, measured, tuning, coarse.values);
    normalise_rows(coarse.values, count, tuning.floor);
    for (std::size_t node = 0; node < graph.size(); ++node) {
        const ShellOwner owner = owners[graph.shells[node]];
        const float rigid = smoothstep(owner.margin, -rigid_band, rigid_band);
        if (rigid == 0) continue;
        const std::span<float> row(&coarse.values[node * count], count);
        for (float& value : row) value *= 1 - rigid;
        row[owner.bone] += rigid;
    }
}

BindingMethod auto_method() {
    return {"auto",
            "Geodesics choose the bones, heat diffusion makes the weights, and hard parts stay rigid.",
            {{"blend", "A factor on the width of every blend.", 1, 0.1, 10},
             {"rigid-shells", "1 makes a shell rigid if one bone all but holds it; 0 never does.", 1, 0, 1},
             {"back-gear", "1 gives a biped's cape, pack or quiver to its chest; 0 does not.", 1, 0, 1},
             {"mirror", "1 gives a symmetric body and skeleton exactly symmetric weights; 0 does not.", 1, 0, 1},
             nodes_setting(default_node_count)},
            bind_automatically};
}

}  // namespace sinew
