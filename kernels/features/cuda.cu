// The products are too small for cuBLAS to gain on the cost of its launches, and it would round them differently.
#include "kernels/bvh/device_bvh.hpp"
#include "kernels/features/features.hpp"
#include "kernels/features/weight_network.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/steps.hpp"

namespace sinew::gpu {
namespace {

struct FeatureDevice {
    Session& session;

    template <typename Step>
    void each(std::size_t count, const Step& step) {
        launch_steps(session, count, step);
    }
    void multiply(const network::Product& product) { each(product.rows * product.columns, product); }
};

struct AtomicAdd {
    __device__ void operator()(features::Tally* sum, features::Tally term) const { atomicAdd(sum, term); }
};

struct VoteAtNode {
    const features::Scene* scene;

    __device__ void operator()(std::size_t node) const {
        features::choose_candidates(*scene, node);
        features::tally_votes(*scene, node, AtomicAdd{});
    }
};

struct SummariseVotes {
    const features::Scene* scene;

    __device__ void operator()(std::size_t item) const { features::summarise_votes(*scene, item); }
};

struct CompleteCandidates {
    const features::Scene* scene;

    __device__ void operator()(std::size_t node) const { features::complete_candidates(*scene, node); }
};

struct DescribeNode {
    const features::Scene* scene;
    float* rows;

    __device__ void operator()(std::size_t node) const {
        float* own = rows + node * features::node_features;
        const std::size_t used = std::size_t{scene->candidates[node].count} * features::feature_count;
        features::describe_node(*scene, node, features::find_contact(*scene, node), own);
        memset(own + used, 0, (features::node_features - used) * sizeof(float));
    }
};

struct SetHeats {
    const features::Scene* scene;
    const float* scores;

    __device__ void operator()(std::size_t node) const {
        features::set_heats(*scene, node, scores + node * features::node_scores);
    }
};

}  // namespace

WeightSources weight_sources(Session& session, const DeviceGraph& graph, const DeviceSolid& solid,
                             const SourceQuery& query) {
    const std::size_t nodes = graph.points.size();
    if (nodes == 0) return {};
    Scratch uploads(session);
    const auto upload = [&](const auto& array) { return uploads.copy(std::span(array)); };
    features::Scene scene = features::scene_of(solid.view(), solid.squared_depths.data(), query, upload);
    const DeviceBvh bvh(session, graph.triangles.size());
    scene.bvh = {bvh.nodes.data(), bvh.faces.data()};
    scene.positions = graph.points.data();
    scene.normals = graph.normals.data();
    scene.areas = graph.areas.data();
    scene.triangles = graph.triangles.data();
    const auto paths = geodesics(session, solid, query.seeds, scene.bone_count, {session, query.voxels});
    const DeviceArray<features::NodeCandidates> candidates(session, nodes);
    const auto tallies = zeros<features::Tally>(session, features::tally_count(query));
    const DeviceArray<features::BoneSkin> bone_skins(session, scene.bone_count);
    const DeviceArray<features::ShellVote> shell_votes(session, scene.shell_count);
    const DeviceArray<NodeSources> sources(session, nodes);
    scene.paths = paths.data();
    scene.candidates = candidates.data();
    scene.tallies = tallies.data();
    scene.bone_skins = bone_skins.data();
    scene.shell_votes = shell_votes.data();
    scene.sources = sources.data();
    const DeviceArray<features::Scene> shared(session, std::span<const features::Scene>(&scene, 1));
    const DeviceArray<float> rows(session, nodes * features::node_features),
        scratch(session, nodes * features::node_scratch), scores(session, nodes * features::node_scores);

    bvh.build(session, graph, scene.shell_of, &shared.data()->bvh.node_count);
    FeatureDevice device{session};
    device.each(nodes, VoteAtNode{shared.data()});
    device.each(bone_skins.size() + shell_votes.size(), SummariseVotes{shared.data()});
    device.each(nodes, CompleteCandidates{shared.data()});
    device.each(nodes, DescribeNode{shared.data(), rows.data()});
    features::score_nodes(device, constant<float>(session, query.network), rows.data(), {nodes, nodes * max_candidates},
                          scratch.data(), scores.data());
    device.each(nodes, SetHeats{shared.data(), scores.data()});
    WeightSources found;
    sources.fetch(found.nodes);
    if (query.keep_features) rows.fetch(found.features);
    const auto table =
        solve(session, diffusion_system(session, graph, sources.data(), scene.bone_count, scene.shell_count > 1));
    found.diffused = table->fetched.empty() ? table->values.download() : std::move(table->fetched);
    return found;
}

}  // namespace sinew::gpu
