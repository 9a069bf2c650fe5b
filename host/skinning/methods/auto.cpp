// The default method: cues choose the bones, heat diffusion over the skin makes the weights, and shells that one bone
// all but holds become rigid.
#include "skinning/methods/auto.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/smoothstep.hpp"
#include "kernels/parallel.hpp"
#include "skinning/methods/back_gear.hpp"
#include "skinning/methods/eyes.hpp"
#include "skinning/mirror.hpp"
#include "skinning/skin_bones.hpp"

namespace sinew {
namespace {

template <std::size_t size>
float weighed(const std::array<float, size>& factors, const std::array<float, size>& cues) {
    return std::inner_product(factors.begin(), factors.end(), cues.begin(), 0.0F);
}

/// Keeps a heat or a stiffness well within what a float holds, for a speck that lies absurdly far off.
float bounded_exp(float power) {
    return std::exp(std::clamp(power, -20.0F, 20.0F));
}

Weights bind_automatically(const BindingTask& task) {
    Backend& backend = *task.context.backend;
    Tuning tuning = fitted_tuning();
    tuning.heat[cue_one] -= 2 * std::log(task.setting("blend"));  // A blend is as wide as 1 / √heat.
    if (task.setting("rigid-shells") < 0.5F) tuning.rigid_share = 2;
    const std::vector<Eyeball> eyeballs = find_eyeballs(task.skeleton, task.surface);
    CoarseWeights coarse;
    Mirror mirror;
    parallel_both(
        [&] {
            const SkinEvidence evidence =
                gather_evidence(backend, task.surface, task.volume, without_eyes(task.skeleton, eyeballs),
                                static_cast<std::size_t>(task.setting("nodes")), coarse);
            solve_weights(backend, evidence, tuning, coarse);
        },
        [&] {
            if (task.setting("mirror") >= 0.5F) mirror.points = twin_points(task.surface);
        });
    if (task.setting("back-gear") >= 0.5F) hang_back_gear(task.skeleton, task.surface, coarse);
    mirror.bones = twin_bones(coarse.bones);
    even_out(mirror, coarse);
    Weights weights = carry_up(task, coarse);
    copy_across(mirror, task.surface, coarse.bones, weights);
    hold_eyeballs(task.surface, eyeballs, weights);
    return weights;
}

}  // namespace

SkinEvidence gather_evidence(Backend& backend, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                             std::size_t node_count, CoarseWeights& coarse) {
    coarse.bones = skin_bones(backend, skeleton, surface, volume);
    coarse.graph = make_skin_graph(surface, volume, coarse.bones, node_count);
    const SkinGraph& graph = coarse.graph;
    const Bvh tree(graph.positions, graph.triangles, graph.shells);
    SkinEvidence evidence{find_candidates(backend, surface, volume, graph, tree, coarse.bones)};
    evidence.contacts = find_contacts(graph, tree, evidence.candidates);
    return evidence;
}

void choose_bones(std::span<const Candidate> candidates, const Tuning& tuning, std::span<float> shares) {
    for (std::size_t k = 0; k < candidates.size(); ++k) shares[k] = weighed(tuning.choice, candidates[k].cues);
    const float best = std::ranges::max(shares);
    float sum = 0;
    for (float& share : shares) {
        share = bounded_exp(share - best);
        sum += share;
    }
    for (float& share : shares) share /= sum;
}

Csr<Source> heat_sources(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning) {
    const Csr<Candidate>& of = evidence.candidates.of;
    Csr<Source> sources(graph.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (const Candidate& candidate : of[node]) add(node, Source{candidate.bone});
        }
    });
    parallel_ranges(graph.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> shares;
        for (std::size_t node = begin; node < end; ++node) {
            shares.resize(of[node].size());
            choose_bones(of[node], tuning, shares);
            const float area = graph.areas[node] / (typical_radius * typical_radius);
            for (std::size_t k = 0; k < shares.size(); ++k) {
                sources[node][k].heat = shares[k] * area * bounded_exp(weighed(tuning.heat, of[node][k].cues));
            }
        }
    });
    return sources;
}

std::vector<Spring> contact_springs(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning) {
    std::vector<Spring> springs;
    springs.reserve(evidence.contacts.size());
    for (const auto& [node, anchor, cues] : evidence.contacts) {
        const float radius = evidence.candidates.radii[node];
        springs.push_back(
            {node, anchor, bounded_exp(weighed(tuning.spring, cues)) * graph.areas[node] / (radius * radius)});
    }
    return springs;
}

std::vector<ShellOwner> shell_owners(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning,
                                     std::span<const float> values) {
    const std::vector<ShellVote>& shells = evidence.candidates.shells;
    const Csr<std::uint32_t> members = nodes_by_shell(graph, shells.size());
    std::vector<ShellOwner> owners(shells.size());
    std::vector<float> sums(values.size() / graph.size());
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        if (members[shell].empty()) continue;
        std::ranges::fill(sums, 0.0F);
        for (const std::uint32_t node : members[shell]) {
            const float* row = &values[node * sums.size()];
            for (std::size_t bone = 0; bone < sums.size(); ++bone) sums[bone] += graph.areas[node] * row[bone];
        }
        const auto most = std::ranges::max_element(sums);
        owners[shell] = {static_cast<std::uint32_t>(most - sums.begin()),
                         *most / shells[shell].area - tuning.rigid_share - tuning.rigid_need * shells[shell].needed};
    }
    return owners;
}

void solve_weights(Backend& backend, const SkinEvidence& evidence, const Tuning& tuning, CoarseWeights& coarse) {
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    coarse.values = backend.values(*backend.solve(diffusion_system(graph, heat_sources(graph, evidence, tuning),
                                                                   contact_springs(graph, evidence, tuning), count)));
    const std::vector<ShellOwner> owners = shell_owners(graph, evidence, tuning, coarse.values);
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
