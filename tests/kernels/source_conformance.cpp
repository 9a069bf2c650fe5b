#include <algorithm>
#include <random>

#include "kernels/features/weight_network.hpp"
#include "kernels/relax/relaxation.hpp"
#include "kernels/surface_arguments.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/kernels/plain_network.hpp"

namespace sinew {
namespace {

constexpr Grid bar_grid{{0, 0, 0}, 0.05F, 22, 7, 7};
constexpr float bar_middle = 0.175F, bar_top = 0.29F;
constexpr std::uint32_t bar_nodes = 9, lid_nodes = 3;

/// A strip of nodes along the top of a solid bar, whose first row is over the bar's middle. A triangle of another shell
/// lies just above the first node, and has the three nodes after that row.
struct BarSkin {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles{{bar_nodes, bar_nodes + 1, bar_nodes + 2}};
    std::vector<std::uint32_t> shell_of;
    CoarseGraph graph;

    BarSkin(Backend& backend, const Solid& solid) {
        constexpr std::uint32_t second = bar_nodes + lid_nodes;
        for (std::uint32_t k = 0; k < bar_nodes; ++k)
            points.push_back({0.16F + 0.1F * static_cast<float>(k), bar_top, bar_middle});
        points.insert(points.end(), {{0.1F, 0.295F, 0.15F}, {0.2F, 0.295F, 0.25F}, {0.2F, 0.295F, 0.1F}});
        for (std::uint32_t k = 0; k < bar_nodes; ++k) {
            points.push_back(points[k] + Vec3{0, 0, 0.05F});
            if (k > 0) triangles.insert(triangles.end(), {{k - 1, second + k - 1, k}, {k, second + k - 1, second + k}});
        }
        shell_of.resize(points.size());
        std::fill_n(&shell_of[bar_nodes], lid_nodes, 1);
        const std::vector<std::uint32_t> sizes{2 * bar_nodes, lid_nodes};
        graph =
            backend.coarsen(*backend.stage_surface({points, triangles, 2 * bar_nodes - 1, shell_of}), solid, {sizes});
    }
};

/// Two bones in the middle of the bar, which lies along x. The network is random.
SourceQuery bar_query(Backend& backend, const Solid& solid, const BarSkin& skin) {
    const std::vector<std::uint32_t> cells = backend.cells(solid);
    const auto voxel_at = [&](Vec3 point) {
        const std::uint32_t cell = cell_index(bar_grid, cell_holding(bar_grid, point));
        return static_cast<std::uint32_t>(std::ranges::lower_bound(cells, cell) - cells.begin());
    };
    SourceQuery query;
    query.shell_of = skin.shell_of;
    for (const Vec3 point : skin.points) query.voxels.push_back(voxel_at(point));
    query.shells = {{{0, 0, 0}, {1.1F, 0.3F, 0.3F}, 0.04F, 0.1F},
                    {skin.points[bar_nodes], skin.points[bar_nodes + 1], 0.0075F, 0.1F}};
    query.bones.resize(2);
    for (std::uint16_t bone = 0; bone < 2; ++bone) {
        const Vec3 head{bone == 0 ? 0.11F : 0.56F, bar_middle, bar_middle}, tail = head + Vec3{0.45F, 0, 0};
        query.segments.push_back({head, tail, {1, 0, 0}, {0.12F, 0.12F, 0.12F, 0.12F, 0.12F}});
        query.bones[bone] = {bone, 1, bone == 0 ? no_bone : 0, bone, 2U - bone, {1, 0, 0}, {1, 0, 0}, 0.45F};
        for (int k = 0; k < 10; ++k)
            query.seeds.push_back({voxel_at(lerp(head, tail, static_cast<float>(k) / 9)), bone, 0});
    }
    std::minstd_rand random(1);
    std::generate_n(std::back_inserter(query.network), features::network_size,
                    [&] { return std::uniform_real_distribution(-0.2F, 0.2F)(random); });
    query.keep_features = true;
    return query;
}

std::unique_ptr<Solid> solid_bar(Backend& backend) {
    std::vector<std::uint32_t> cells;
    for (std::uint32_t index = 0; index < cell_count(bar_grid); ++index) {
        if (is_inner(bar_grid, cell_at(bar_grid, index))) cells.push_back(index);
    }
    return backend.voxelize(*backend.stage({}, {}), bar_grid, cells);
}

TEST_P(Conformance, SourcesOnABarHaveItsFeaturesAndTheNetworksHeats) {
    using namespace features;
    const auto solid = solid_bar(*backend);
    const BarSkin skin(*backend, *solid);
    SourceQuery query = bar_query(*backend, *solid, skin);
    const WeightSources found = backend->weight_sources(*skin.graph.mesh, *solid, query);
    ASSERT_EQ(found.nodes.size(), 2 * bar_nodes + lid_nodes);
    const auto first_row = [&](std::size_t node) { return &found.features[node * node_features]; };
    EXPECT_EQ(found.nodes[1].bones[0], 0U);
    EXPECT_EQ(found.nodes[7].bones[0], 1U);
    EXPECT_EQ(found.nodes[7].count, 2U);  // The parent is always a candidate.
    EXPECT_NEAR(first_row(1)[feature_distance], std::log((bar_top - bar_middle) / typical_radius), 1e-4);
    EXPECT_NEAR(first_row(1)[feature_cosine], 1, 1e-4);
    EXPECT_NEAR(first_row(1)[feature_along], 1.0 / 3, 0.01);
    EXPECT_EQ(first_row(1)[feature_outside], 0);
    EXPECT_NEAR(first_row(4)[feature_vote], 0.5, 1e-3);
    EXPECT_NEAR(first_row(4)[feature_shell_fraction], 0.5, 0.01);
    EXPECT_GT(found.nodes[0].stiffness, 0);
    EXPECT_EQ(found.nodes[0].anchor.rows[0], bar_nodes);
    EXPECT_EQ(found.nodes[7].stiffness, 0);

    const std::vector<float> scores = plain_scores(query.network, found.features);
    const float* two = &scores[7 * node_scores];
    const float share = 1 / (1 + std::exp(two[score_count + score_choice] - two[score_choice]));
    const float heat = share * std::exp(two[score_heat]) * skin.graph.areas[7] / (typical_radius * typical_radius);
    EXPECT_NEAR(found.nodes[7].heats[0], heat, 1e-4 * heat);

    const auto cpu = make_cpu_backend();
    const auto cpu_solid = solid_bar(*cpu);
    const WeightSources expected = cpu->weight_sources(*BarSkin(*cpu, *cpu_solid).graph.mesh, *cpu_solid, query);
    EXPECT_EQ(widest_gap(found.features, expected.features), 0);
    for (std::size_t node = 0; node < found.nodes.size(); ++node)
        EXPECT_TRUE(std::ranges::equal(found.nodes[node].heats, expected.nodes[node].heats)) << node;

    query.shells[1].bone = 1;
    const WeightSources pinned = backend->weight_sources(*skin.graph.mesh, *solid, query);
    EXPECT_EQ(pinned.nodes[bar_nodes].count, 1U);
    EXPECT_EQ(pinned.nodes[bar_nodes].bones[0], 1U);
    EXPECT_EQ(pinned.nodes[0].stiffness, 0);

    EXPECT_THROW(backend->weight_sources(*backend->stage(skin.points, skin.triangles), *solid, query), Error);
    query.voxels.pop_back();
    EXPECT_THROW(backend->weight_sources(*skin.graph.mesh, *solid, query), Error);
}

// Joint 1 moves along a row of nodes. The least strain is a straight ramp between its ends, which have one joint each.
TEST_P(Conformance, RelaxingAStepGivesARamp) {
    constexpr std::uint32_t nodes = 6;
    Relaxation problem;
    problem.weights.influences = 2;
    problem.joints = 2;
    problem.loyalty = 1e-3F;
    problem.starts = {0};
    for (std::uint32_t node = 0; node < nodes; ++node) {
        problem.positions.push_back({0.1F * static_cast<float>(node), 0, 0});
        problem.areas.push_back(0.01F);
        if (node > 0) problem.neighbours.push_back(node - 1);
        if (node + 1 < nodes) problem.neighbours.push_back(node + 1);
        problem.starts.push_back(static_cast<std::uint32_t>(problem.neighbours.size()));
        const std::uint16_t own = node < nodes / 2 ? 0 : 1, other = node % (nodes - 1) == 0 ? own : 1 - own;
        problem.weights.joints.insert(problem.weights.joints.end(), {own, other});
        problem.weights.values.insert(problem.weights.values.end(), {1, 0});
    }
    problem.poses.resize(60 * Relaxation::poses_per_round * problem.joints);
    for (std::size_t k = 1; k < problem.poses.size(); k += 2) problem.poses[k].origin.x = k % 4 == 1 ? 0.05F : -0.05F;
    const std::vector<float> relaxed = backend->relax(problem);
    EXPECT_LT(widest_gap(relaxed, {1, 0, 0.8F, 0.2F, 0.6F, 0.4F, 0.6F, 0.4F, 0.8F, 0.2F, 1, 0}), 0.04F);
    EXPECT_EQ(widest_gap(relaxed, make_cpu_backend()->relax(problem)), 0);
}

}  // namespace
}  // namespace sinew
