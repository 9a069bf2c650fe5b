#include <algorithm>
#include <optional>

#include "kernels/argument_checks.hpp"
#include "kernels/bvh/build.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/diffusion/system.hpp"
#include "kernels/features/features.hpp"
#include "kernels/features/weight_network.hpp"
#include "kernels/parallel.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {
namespace {

/// The features and layers of this many nodes about fill the first-level cache.
constexpr std::size_t nodes_per_block = 2 * features::product_height, nodes_per_task = 16 * nodes_per_block;

struct BlockDevice {
    void (*multiply)(const network::Product&);

    template <typename Step>
    static void each(std::size_t count, const Step& step) {
        for (std::size_t item = 0; item < count; ++item) step(item);
    }
};

/// `kept` is null, or receives the features of all nodes.
void heat_nodes(BlockDevice device, const features::Scene& scene, const float* values, const float* contacts,
                std::size_t begin, std::size_t end, float* kept) {
    using features::feature_count, features::node_features, features::product_height;
    alignas(64) float rows[nodes_per_block * node_features] = {};
    alignas(64) float scratch[nodes_per_block * features::node_scratch];
    float scores[nodes_per_block * features::node_scores];
    std::uint32_t starts[nodes_per_block + 1] = {};
    const auto row_of = [&](std::size_t k) { return rows + std::size_t{starts[k]} * feature_count; };
    for (std::size_t first = begin; first < end; first += nodes_per_block) {
        const std::size_t count = std::min(nodes_per_block, end - first);
        for (std::size_t k = 0; k < nodes_per_block; ++k)
            starts[k + 1] = starts[k] + (k < count ? scene.candidates[first + k].count : 0);
        for (std::size_t k = 0; k < count; ++k)
            features::describe_node(scene, first + k, contacts[first + k], row_of(k));
        const std::size_t padded = (starts[count] + product_height - 1) / product_height * product_height;
        features::score_nodes(device, values, rows, {nodes_per_block, padded, starts}, scratch, scores);
        for (std::size_t k = 0; k < count; ++k) {
            features::set_heats(scene, first + k, scores + std::size_t{starts[k]} * features::score_count);
            if (kept != nullptr) std::copy(row_of(k), row_of(k + 1), kept + (first + k) * node_features);
        }
    }
}

}  // namespace

WeightSources weight_sources(const SimdLoops& loops, const Graph& graph, const Voxels& solid,
                             std::span<const std::uint32_t> squared_depths, const SourceQuery& query) {
    const std::size_t nodes = graph.positions.size();
    if (nodes == 0) return {};
    features::Scene scene =
        features::scene_of(solid.view(), squared_depths.data(), query, [](const auto& array) { return array.data(); });
    BvhArrays bvh;
    std::vector<std::uint16_t> paths;
    parallel_both([&] { bvh = build_bvh(graph.positions, graph.triangles, query.shell_of); },
                  [&] { paths = geodesics(loops, solid, query.seeds, scene.bone_count, query.voxels); });
    scene.bvh = bvh.view();
    scene.positions = graph.positions.data();
    scene.normals = graph.normals.data();
    scene.areas = graph.areas.data();
    scene.triangles = graph.triangles.data();
    const WorkingArray<features::NodeCandidates> candidates(nodes);
    std::vector<features::Tally> tallies(features::tally_count(query));
    std::vector<features::BoneSkin> bone_skins(scene.bone_count);
    std::vector<features::ShellVote> shell_votes(scene.shell_count);
    WeightSources found;
    found.nodes.resize(nodes);
    found.features.resize(query.keep_features ? nodes * features::node_features : 0);
    scene.paths = paths.data();
    scene.candidates = candidates.data();
    scene.tallies = tallies.data();
    scene.bone_skins = bone_skins.data();
    scene.shell_votes = shell_votes.data();
    scene.sources = found.nodes.data();

    parallel_each(nodes, nodes_per_task, [&](std::size_t node) { features::choose_candidates(scene, node); });
    for (std::size_t node = 0; node < nodes; ++node)
        features::tally_votes(scene, node, [](features::Tally* sum, features::Tally term) { *sum += term; });
    for (std::size_t item = 0; item < bone_skins.size() + shell_votes.size(); ++item)
        features::summarise_votes(scene, item);
    parallel_each(nodes, 8 * nodes_per_task, [&](std::size_t node) { features::complete_candidates(scene, node); });
    std::vector<float> contacts(nodes);
    parallel_each(nodes, nodes_per_task,
                  [&](std::size_t node) { contacts[node] = features::find_contact(scene, node); });

    // The springs settle the matrix's pattern. So its ordering, which only one thread can find, overlaps the rest.
    const std::vector<NodeSources> springs = found.nodes;
    std::optional<Elimination> elimination;
    float* const kept = query.keep_features ? found.features.data() : nullptr;
    parallel_both([&] { elimination.emplace(diffusion_system(graph.links, springs, query.bones.size()).matrix); },
                  [&] {
                      parallel_ranges(nodes, nodes_per_task, [&](std::size_t begin, std::size_t end) {
                          heat_nodes({loops.multiply}, scene, query.network.data(), contacts.data(), begin, end, kept);
                      });
                  });
    const LinearSystem system = diffusion_system(graph.links, found.nodes, query.bones.size());
    check_system(system);
    found.diffused = solve(loops, system, elimination.value()).values;
    found.diffused.resize(found.diffused.size() - table_padding);
    return found;
}

}  // namespace sinew::cpu
