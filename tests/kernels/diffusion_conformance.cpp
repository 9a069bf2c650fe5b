// The hierarchy of boxes, the assembly and the solve within `weight_sources`.
#include <numeric>
#include <random>

#include "kernels/features/weight_network.hpp"
#include "tests/kernels/layered_balls.hpp"
#include "tests/kernels/placed_body.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t ball_bones = 3;

struct HeatedBalls : PlacedBody {
    CoarseGraph graph;
    WeightSources found;

    HeatedBalls(Backend& backend, int rings)
        : PlacedBody(backend, problems::Shape()
                                  .add_ellipsoid({}, {1, 2, 1.1F}, rings)
                                  .add_ellipsoid({0, 0.2F, 0}, {1.05F, 1.9F, 1.15F}, rings)) {
        const Grid grid{{-0.7F, -0.7F, -0.7F}, 0.07F, 20, 20, 20};
        const auto solid = backend.voxelize(*welded.mesh, grid, {});
        graph = backend.coarsen(*welded.mesh, *solid, {shell_sizes});
        const std::vector<std::uint32_t> cells = backend.cells(*solid);
        const auto voxel_at = [&](Vec3 point) {
            const std::uint32_t cell = cell_index(grid, cell_holding(grid, point));
            return static_cast<std::uint32_t>(std::lower_bound(cells.begin(), cells.end() - 1, cell) - cells.begin());
        };
        SourceQuery query;
        for (const Extent& box : surface.shell_boxes) query.shells.push_back({box.low, box.high, 1, 0.05F});
        for (const std::uint32_t point : graph.points) {
            query.shell_of.push_back(surface.shell_of[point]);
            query.voxels.push_back(voxel_at(surface.points[point]));
        }
        for (std::uint16_t bone = 0; bone < ball_bones; ++bone) {
            const Vec3 up{0, 1, 0}, head = up * (0.2F * static_cast<float>(bone) - 0.3F);
            query.segments.push_back({head, head + up * 0.2F, up, {0.2F, 0.2F, 0.2F, 0.2F, 0.2F}});
            query.bones.push_back({bone, 1, bone == 0 ? no_bone : bone - 1U, bone, ball_bones - bone, up, up, 0.2F});
            query.seeds.push_back({voxel_at(head + up * 0.1F), bone, 0});
        }
        std::minstd_rand random(1);
        std::generate_n(std::back_inserter(query.network), features::network_size,
                        [&] { return std::uniform_real_distribution(-0.1F, 0.1F)(random); });
        query.keep_features = true;
        found = backend.weight_sources(*graph.mesh, *solid, query);
    }

    /// The greatest slope of the energy that diffusion minimises, over the heat of the node where it is taken.
    [[nodiscard]] double steepest_slope(std::uint32_t bone) const {
        const auto value = [&](std::size_t node) -> double { return found.diffused.at(node * ball_bones + bone); };
        std::vector<double> slopes(found.nodes.size()), heats(slopes.size());
        for (std::size_t node = 0; node < slopes.size(); ++node) {
            const NodeSources& own = found.nodes[node];
            for (std::uint32_t k = graph.link_starts[node]; k < graph.link_starts[node + 1]; ++k)
                slopes[node] += graph.links[k].conductance * (value(node) - value(graph.links[k].node));
            for (std::uint32_t k = 0; k < own.count; ++k) {
                slopes[node] += own.heats[k] * (value(node) - (own.bones[k] == bone ? 1 : 0));
                heats[node] += own.heats[k];
            }
            double stretch = value(node);
            for (int k = 0; k < 3; ++k) stretch -= own.anchor.barycentric[k] * value(own.anchor.rows[k]);
            slopes[node] += own.stiffness * stretch;
            for (int k = 0; k < 3; ++k)
                slopes[own.anchor.rows[k]] -= own.stiffness * stretch * own.anchor.barycentric[k];
        }
        double steepest = 0;
        for (std::size_t node = 0; node < slopes.size(); ++node)
            steepest = std::max(steepest, std::abs(slopes[node]) / heats[node]);
        return steepest;
    }
};

TEST_P(Conformance, HeatDiffusesThroughSpringsBetweenShells) {
    expect_heat_diffuses_over_layered_balls(*backend, 9);
}

}  // namespace

void expect_heat_diffuses_over_layered_balls(Backend& backend, int rings) {
    const auto cpu = make_cpu_backend();
    const HeatedBalls balls(backend, rings), expected(*cpu, rings);
    const WeightSources& found = balls.found;
    const auto has_spring = [](const NodeSources& node) { return node.stiffness > 1e-3F * node.heats[0]; };
    EXPECT_GT(std::ranges::count_if(found.nodes, has_spring), found.nodes.size() / 4);
    // Occluders and contacts are found in the hierarchy, and a tie goes to the face that comes first in it.
    EXPECT_EQ(widest_gap(found.features, expected.found.features), 0);
    EXPECT_TRUE(same_bytes(found.nodes, expected.found.nodes));
    EXPECT_LT(widest_gap(found.diffused, expected.found.diffused), 1e-5F);
    // Rounding the solution to floats leaves a slope, which grows as the nodes' areas shrink.
    for (std::uint32_t bone = 0; bone < ball_bones; ++bone)
        EXPECT_LT(balls.steepest_slope(bone), 1e-9 * std::pow(rings, 4) + 1e-4) << bone;
}

}  // namespace sinew
