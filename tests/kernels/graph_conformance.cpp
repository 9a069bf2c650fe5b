// Coarsening a surface, and carrying weights back up to it.
#include <numbers>
#include <numeric>

#include "kernels/keys.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/placed_body.hpp"

namespace sinew {
namespace {

struct Coarsened : PlacedBody {
    CoarseGraph graph;

    Coarsened(Backend& backend, const problems::Shape& shape, float ratio,
              const std::vector<std::uint32_t>& leaders = {})
        : PlacedBody(backend, shape) {
        const auto solid = backend.voxelize(*welded.mesh, {{-0.6F, -0.6F, -0.6F}, 0.05F, 24, 24, 24}, {});
        const std::vector<SegmentEnds> bones{{{0, -0.5F, 0}, {0, 0.5F, 0}}};
        graph = backend.coarsen(*welded.mesh, *solid, {shell_sizes, ratio, bones, leaders, true});
    }
};

void turn_over(problems::Shape& shape, std::size_t every) {
    for (std::size_t k = 0; k < shape.triangles.size(); k += every)
        std::swap(shape.triangles[k].a, shape.triangles[k].b);
}

TEST_P(Conformance, AGraphOfEveryPointHasCotangentLinks) {
    problems::Shape cube = problems::Shape().add_box({}, {1, 1, 1});
    turn_over(cube, 3);
    const Coarsened coarse(*backend, cube, 0);
    const CoarseGraph& graph = coarse.graph;
    ASSERT_EQ(graph.points.size(), 8);
    ASSERT_EQ(graph.links.size(), 2 * 18);
    EXPECT_NEAR(std::accumulate(graph.areas.begin(), graph.areas.end(), 0.0F), 6, 1e-5F);
    for (std::uint32_t node = 0; node < 8; ++node) {
        const Vec3 corner = coarse.surface.points[node];
        EXPECT_GT(dot(graph.normals[node], normalized(corner)), 0.99F);
        for (std::uint32_t k = graph.link_starts[node]; k < graph.link_starts[node + 1]; ++k) {
            const bool diagonal = distance(corner, coarse.surface.points[graph.links[k].node]) > 1.2F;
            EXPECT_NEAR(graph.links[k].conductance, diagonal ? 0 : 1, 1e-5F);
        }
    }
}

TEST_P(Conformance, ADenseBallIsCoarsenedOutwardHoweverItIsWound) {
    // Turned over as a whole, it is one patch by its rings alone. Turned over here and there, it is traversed.
    for (const std::size_t every : {1, 7}) {
        problems::Shape ball = problems::Shape().add_ellipsoid({}, {1, 1, 1}, 36);
        turn_over(ball, every);
        const Coarsened coarse(*backend, ball, 2);
        const CoarseGraph& graph = coarse.graph;
        const std::vector<Vec3>& points = coarse.surface.points;
        ASSERT_GT(points.size(), 2000);
        EXPECT_TRUE(graph.points.size() > 100 && graph.points.size() < 500) << graph.points.size();
        EXPECT_NEAR(std::accumulate(graph.areas.begin(), graph.areas.end(), 0.0F), std::numbers::pi, 0.02);
        for (std::size_t node = 0; node < graph.points.size(); ++node) {
            ASSERT_GT(dot(graph.normals[node], points[graph.points[node]]), 0.48F);
        }
        for (std::size_t point = 0; point < points.size(); ++point) {
            const auto& [rows, barycentric] = graph.blends[point];
            Vec3 blended;
            for (int k = 0; k < 3; ++k) blended += points[graph.points[rows[k]]] * barycentric[k];
            ASSERT_LT(distance(blended, points[point]), 0.05F);
        }
    }
}

TEST_P(Conformance, AGraphIsTheCpusToTheBit) {
    problems::Shape shape = problems::figure(2400);
    shape.add_patch(24, 2, [](float u, float v) {  // A Möbius strip, which no winding suits.
        const float turn = 2 * std::numbers::pi_v<float> * u, radius = 0.2F + 0.1F * (v - 0.5F) * std::cos(turn / 2);
        return Vec3{0.5F + radius * std::cos(turn), 0.5F + 0.1F * (v - 0.5F) * std::sin(turn / 2),
                    radius * std::sin(turn)};
    });
    shape.add_box({0.5F, 0.5F, 0.9F}, {0.51F, 0.51F, 0.91F}).add_box({0.52F, 0.5F, 0.9F}, {0.53F, 0.51F, 0.91F});
    turn_over(shape, 5);
    const auto cpu = make_cpu_backend();
    std::vector<std::uint32_t> leaders(cpu->weld(shape.points, shape.triangles).shells.size(), no_index);
    std::fill(leaders.end() - 2, leaders.end(), leaders.size() - 2);
    for (const float ratio : {0.0F, 1.0F}) {
        const Coarsened coarse(*backend, shape, ratio, leaders), expected(*cpu, shape, ratio, leaders);
        const CoarseGraph &a = coarse.graph, &b = expected.graph;
        EXPECT_TRUE(a.points == b.points && a.link_starts == b.link_starts && a.mirrors == b.mirrors) << ratio;
        EXPECT_TRUE(a.areas == b.areas && a.normals == b.normals && same_bytes(a.links, b.links)) << ratio;
        EXPECT_TRUE(same_bytes(a.triangles, b.triangles) && same_bytes(a.blends, b.blends)) << ratio;
        if (ratio > 0) {
            EXPECT_EQ(coarse.surface.shell_of[a.points.back()], leaders.back());
        }
    }
    leaders.back() = 0;
    EXPECT_THROW(Coarsened(*backend, shape, 1, leaders), Error);
}

TEST_P(Conformance, WeightsAreCarriedUpOntoJointsAndMirrored) {
    const Coarsened coarse(*backend, problems::Shape().add_box({}, {1, 2, 3}), 0);
    const std::vector<Vec3>& points = coarse.surface.points;
    // The first column is the joint at positive x. Only at the top are the two sides much alike.
    std::vector<float> table;
    for (const Vec3 p : points) {
        const float first = p.x > 0 ? 0.75F : (p.y > 0 ? 0.1875F : 0);
        table.insert(table.end(), {first, 1 - first});
    }
    const auto solution = backend->adopt(table, 2);
    const std::vector<std::uint16_t> joints{1, 3};
    const std::vector<std::uint32_t> mirrors{no_index, 3, no_index, 1};
    const Weights weights = backend->carry_up(*solution, *coarse.graph.upsampling, 2, {joints, mirrors});
    const Weights plain = backend->carry_up(*solution, *coarse.graph.upsampling, 2, {joints, {}});
    for (std::size_t k = 0; k < points.size(); ++k) {
        const Vec3 p = points[k];
        EXPECT_TRUE(points.at(coarse.graph.mirrors.at(k)) == (Vec3{-p.x, p.y, p.z}));
        EXPECT_EQ(weights.joints[2 * k], p.x > 0 ? 1 : 3);
        EXPECT_EQ(weights.values[2 * k], p.x > 0 || p.y > 0 ? 0.75F : 1);
        EXPECT_EQ(plain.values[2 * k], std::max(table[2 * k], table[2 * k + 1]));
    }
    EXPECT_THROW(backend->carry_up(*backend->adopt(table, 1), *coarse.graph.upsampling, 2, {joints, {}}), Error);
}

}  // namespace
}  // namespace sinew
