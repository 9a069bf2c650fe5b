// Welding, the mirror plane, samples and centre-line paths.
#include <numeric>
#include "kernels/grid.hpp"
#include "kernels/keys.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/placed_body.hpp"

namespace sinew {
namespace {

/// Every triangle twice over, each time with points of its own that rounding has moved a little.
problems::Shape doubled_soup(const problems::Shape& shape) {
    problems::Random generator(1);
    problems::Shape soup;
    for (int copy = 0; copy < 2; ++copy) {
        for (const Triangle& t : shape.triangles) {
            const auto first = static_cast<std::uint32_t>(soup.points.size());
            for (const std::uint32_t k : {t.a, t.b, t.c})
                soup.points.push_back(shape.points[k] + generator.point(-2e-7F, 2e-7F));
            soup.triangles.push_back({first, first + 1 + copy, first + 2 - copy});
        }
    }
    return soup;
}

TEST_P(Conformance, WeldingFindsTwoBoxesInASoup) {
    problems::Shape soup = doubled_soup(problems::Shape().add_box({}, {1, 2, 3}).add_box({2, 0, 0}, {3, 1, 1}));
    soup.triangles.push_back({0, 0, 100});  // It has collapsed, and joins nothing.
    soup.points.push_back({9, 9, 9});
    const std::vector<ShellMeasure> shells = backend->weld(soup.points, soup.triangles).shells;
    ASSERT_EQ(shells.size(), 3);
    EXPECT_EQ((std::vector{shells[0].point_count, shells[1].point_count, shells[2].point_count}),
              (std::vector{8U, 8U, 1U}));
    EXPECT_NEAR(shells[0].area, 22, 1e-4);
    EXPECT_NEAR(shells[1].area, 6, 1e-4);
    EXPECT_EQ(shells[2].area, 0);
    EXPECT_LT(distance(shells[1].box.low, {2, 0, 0}) + distance(shells[1].box.high, {3, 1, 1}), 1e-5F);
    EXPECT_TRUE(backend->weld({}, {}).shells.empty());
}

TEST_P(Conformance, ABodyIsPlacedOnItsMirrorAndSampledEvenly) {
    // A far box, which is stray, and then two boxes that only the plane x = 0 mirrors, turned about y.
    problems::Shape shape = problems::Shape().add_box({9, 9, 9}, {10, 10, 10});
    shape.add_box({-0.3F, 0, -0.1F}, {0.3F, 2, 0.1F}).add_box({-0.1F, 1.6F, 0.2F}, {0.1F, 1.9F, 0.9F});
    const std::vector<Vec3> upright = shape.points;
    for (Vec3& p : shape.points) p = {0.8F * p.x + 0.6F * p.z, p.y, 0.8F * p.z - 0.6F * p.x};
    const PlacedBody body(*backend, shape, 0);
    const BodySurface& surface = body.surface;
    EXPECT_GT(surface.placement.symmetry, 0.95F);
    ASSERT_EQ(surface.placement.body_triangles, 24);
    for (std::size_t k = 0; k < 36; ++k) EXPECT_EQ(surface.shell_of[surface.triangles.at(k).a], (k / 12 + 1) % 3);
    for (std::size_t k = upright.size() / 3; k < upright.size(); ++k) {
        EXPECT_NEAR(std::abs(surface.points[surface.welded[k]].x), std::abs(upright[k].x) / 2, 2e-3F);
    }
    ASSERT_EQ(surface.samples.size(), surface_sample_count);
    const auto on_sides =
        std::ranges::count_if(surface.samples, [](const SurfaceSample& s) { return std::abs(s.normal.x) > 0.9F; });
    EXPECT_NEAR(static_cast<double>(on_sides) / surface_sample_count, (0.8 + 0.42) / (3.44 + 0.82), 1e-3);
    const std::vector<std::uint8_t> none(3);
    EXPECT_THROW(backend->place_body(*body.welded.mesh, {none, {{}, {1, 1, 1}}, 1}), Error);
}

TEST_P(Conformance, APlacedBodyIsTheCpusToTheBit) {
    problems::Shape shape = problems::figure(1500);
    shape.add_box({0.1F, 0.5F, 0.5F}, {0.15F, 0.55F, 1.4F});
    for (Vec3& p : shape.points) p = {0.96F * p.x + 0.28F * p.y, 0.96F * p.y - 0.28F * p.x, p.z};
    shape = doubled_soup(shape);
    const auto cpu = make_cpu_backend();
    const PlacedBody found(*backend, shape, 1), expected(*cpu, shape, 1);
    EXPECT_EQ(found.shell_sizes, expected.shell_sizes);
    EXPECT_EQ(found.welded.shells[0].area, expected.welded.shells[0].area);
    EXPECT_EQ(found.surface.placement.symmetry, expected.surface.placement.symmetry);
    EXPECT_TRUE(found.surface.welded == expected.surface.welded && found.surface.shell_of == expected.surface.shell_of);
    EXPECT_TRUE(found.surface.points == expected.surface.points);
    EXPECT_TRUE(same_bytes(found.surface.triangles, expected.surface.triangles));
    EXPECT_TRUE(same_bytes(found.surface.samples, expected.surface.samples));
    EXPECT_TRUE(same_bytes(found.surface.shell_boxes, expected.surface.shell_boxes));
}

bool same_trees(const PathTree& a, const PathTree& b) {
    return same_bytes(a.branches, b.branches) && a.voxels == b.voxels && a.flesh == b.flesh;
}

TEST_P(Conformance, TheDeepestPathKeepsToTheMiddleOfABar) {
    // With its root in the middle layer the bar is its own mirror image, and with a stray cell it is not.
    const Grid grid = problems::unit_grid(11, 9, 30);
    for (const bool stray : {false, true}) {
        const Cells cells =
            problems::cells_where(grid, [&](Cell c) { return c.z > 2 || (stray && c.x + c.y + c.z == 3); });
        const auto voxel = [&](Cell cell) {
            return static_cast<std::uint32_t>(std::ranges::find(cells, cell_index(grid, cell)) - cells.begin());
        };
        const auto solid = solid_of(grid, cells);
        const PathTree tree = backend->deepest_paths(*solid, voxel({5, 4, 6}));
        const PathBranch first = tree.branches.at(0);
        EXPECT_EQ(first.fork, no_index);
        EXPECT_EQ(tree.voxels.at(0), voxel({5, 4, 6}));
        EXPECT_EQ(cell_at(grid, cells[tree.voxels.at(first.end - 1)]).z, 28);
        for (std::uint32_t k = 0; k < 15; ++k) {
            EXPECT_EQ(tree.voxels.at(k), voxel({5, 4, 6 + static_cast<int>(k)}));
            if (k > 5 && k < 10) {
                EXPECT_EQ(tree.flesh.at(k), 9 * 7);
            }
        }
        EXPECT_EQ(std::accumulate(tree.flesh.begin(), tree.flesh.end(), 0U), 9 * 7 * 26);
        EXPECT_THROW(backend->deepest_paths(*solid, static_cast<std::uint32_t>(cells.size())), Error);
    }
}

TEST_P(Conformance, OnlyTheMostProminentTeethOfACombAreBranches) {
    // Its back runs along x, and its teeth are from 3 to 8 cells long. The last is the farthest, and the longest.
    for (const int teeth : {12, 126}) {
        const Grid grid = problems::unit_grid(3 * teeth + 3, 11, 3);
        const auto length_at = [](int x) { return x % 3 == 0 && x > 0 ? 3 + (x / 3 - 1) % 6 : 0; };
        const Cells cells = problems::cells_where(grid, [&](Cell c) { return c.y <= 1 + length_at(c.x); });
        const PathTree tree = backend->deepest_paths(*solid_of(grid, cells), 0);
        // A tooth of 3 stands only 2 cells above its first. Of 105 others, 9 are dropped.
        ASSERT_EQ(tree.branches.size(), teeth == 12 ? 10 : 96);
        for (const PathBranch& branch : tree.branches) {
            const Cell tip = cell_at(grid, cells[tree.voxels.at(branch.end - 1)]);
            EXPECT_EQ(tip.y, 1 + length_at(tip.x));
            EXPECT_GT(tip.y, 4);
            EXPECT_TRUE(branch.first == 0 ? tip.x == 3 * teeth : branch.fork < branch.first);
        }
        const auto cpu = make_cpu_backend();
        EXPECT_TRUE(same_trees(tree, cpu->deepest_paths(*cpu->voxelize(*cpu->stage({}, {}), grid, cells), 0)));
    }
    const PathTree lone = backend->deepest_paths(*solid_of(problems::unit_grid(3, 3, 3), {13}), 0);
    EXPECT_TRUE(lone.branches.size() == 1 && lone.voxels == Cells{0} && lone.flesh == Cells{1});
}

TEST_P(Conformance, DeepestPathsAreTheCpus) {
    const Grid grid = problems::unit_grid(67, 9, 8);
    const auto cpu = make_cpu_backend();
    for (const bool mirrored : {false, true}) {
        const Cells cells = problems::cells_where(grid, [&](Cell c) {
            const int x = mirrored ? std::abs(c.x - 33) : c.x;
            return c.x == 33 || scrambled(cell_index(grid, {x, c.y, c.z})) % 16 != 0;
        });
        const auto root =
            static_cast<std::uint32_t>(std::ranges::find(cells, cell_index(grid, {33, 4, 4})) - cells.begin());
        const PathTree found = backend->deepest_paths(*backend->add_cells(*solid_of(grid, {cells[0]}), cells), root);
        const PathTree expected = cpu->deepest_paths(*cpu->voxelize(*cpu->stage({}, {}), grid, cells), root);
        EXPECT_TRUE(same_trees(found, expected)) << mirrored;
    }
}

}  // namespace
}  // namespace sinew
