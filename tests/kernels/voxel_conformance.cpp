#include <algorithm>
#include <numeric>

#include <random>

#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/kernels/plain.hpp"

namespace sinew {
namespace {

using problems::cells_where, problems::Random, problems::Shape, problems::unit_grid;

const Grid ball_grid = unit_grid(24, 24, 24);

Shape ball() {
    return Shape().add_ellipsoid({12.1F, 11.9F, 12.2F}, {9, 9, 9}, 16);
}

std::vector<std::uint32_t> first_voxels(std::size_t count) {
    std::vector<std::uint32_t> voxels(count);
    std::iota(voxels.begin(), voxels.end(), 0);
    return voxels;
}

/// A blob with tunnels and islands, across the border between two words.
std::vector<std::uint32_t> sponge(const Grid& grid, std::uint32_t solid_percent) {
    Random generator(solid_percent);
    return cells_where(grid, [&](Cell) { return generator.below(100) < solid_percent; });
}

TEST_P(Conformance, ABoxFillsExactlyItsCells) {
    const Grid grid = unit_grid(140, 21, 9);
    EXPECT_EQ(cells_of(Shape().add_box({2.5F, 3.5F, 1.5F}, {130.5F, 18.5F, 6.5F}), grid), cells_where(grid, [](Cell c) {
                  return c.x >= 2 && c.x <= 130 && c.y >= 3 && c.y <= 18 && c.z >= 1 && c.z <= 6;
              }));
}

TEST_P(Conformance, ABallIsSolidToItsSkinAndNoFurther) {
    const Cells cells = cells_of(ball(), ball_grid);
    const auto within = [](float radius) {
        return cells_where(ball_grid,
                           [&](Cell c) { return distance(cell_centre(ball_grid, c), {12.1F, 11.9F, 12.2F}) < radius; });
    };
    EXPECT_TRUE(std::ranges::includes(cells, within(9.3F)));
    EXPECT_TRUE(std::ranges::includes(within(9.9F), cells));
}

TEST_P(Conformance, SoupAndFlippedAndDoubledFacesChangeNothing) {
    const Shape whole = ball();
    Shape soup;
    Random generator(1);
    for (const Triangle& triangle : whole.triangles) {
        const auto at = static_cast<std::uint32_t>(soup.points.size());
        for (const auto corner : {triangle.a, triangle.b, triangle.c}) soup.points.push_back(whole.points[corner]);
        for (std::uint32_t copies = 1 + generator.below(2); copies > 0; --copies) {
            soup.triangles.push_back(generator.below(2) == 0 ? Triangle{at, at + 1, at + 2}
                                                             : Triangle{at, at + 2, at + 1});
        }
    }
    EXPECT_EQ(cells_of(soup, ball_grid), cells_of(whole, ball_grid));
}

TEST_P(Conformance, HolesAndInnerShellsLeaveTheInsideSolid) {
    Shape holed = ball();
    Random generator(2);
    std::erase_if(holed.triangles, [&](Triangle t) { return holed.points[t.a].y > 20.4F || generator.below(10) == 0; });
    holed.add_ellipsoid({14, 12, 12}, {4, 4, 4}, 6);
    // The hole at the top is seven cells wide, and may leave a dent half as deep.
    const Cells core =
        cells_where(ball_grid, [](Cell c) { return distance(cell_centre(ball_grid, c), {12, 12, 12}) < 5.5F; });
    const Cells cells = cells_of(holed, ball_grid);
    EXPECT_TRUE(std::ranges::includes(cells, core));
    EXPECT_TRUE(std::ranges::includes(cells_of(ball(), ball_grid), cells));
}

TEST_P(Conformance, SheetsStayThinAndTheGapBetweenThemOpen) {
    Shape sheets;
    for (const float z : {5.5F, 8.5F}) {
        sheets.add_patch(1, 1, [&](float u, float v) { return Vec3{2.5F + 19 * u, 2.5F + 19 * v, z}; });
    }
    EXPECT_EQ(cells_of(sheets, ball_grid), cells_where(ball_grid, [](Cell c) {
                  return (c.z == 5 || c.z == 8) && c.x >= 2 && c.x <= 21 && c.y >= 2 && c.y <= 21;
              }));
}

TEST_P(Conformance, TrianglesOfEverySizeMarkWhatTheyTouchAndHide) {
    const Grid grid{{-1, 0.5F, 0}, 0.5F, 70, 40, 33};
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        Shape shape = problems::random_triangles(40, 24, seed);
        shape.triangles.insert(shape.triangles.end(), {{0, 0, 0}, {3, 3, 7}});
        // On the lattice to which points snap, the answer is exact.
        for (Vec3& p : shape.points) p = Vec3{std::round(p.x * 64), std::round(p.y * 64), std::round(p.z * 64)} / 64;
        EXPECT_EQ(cells_of(shape, grid), plain::filled_cells(grid, plain::touched_cells(shape, grid, 1e-9))) << seed;
    }
}

TEST_P(Conformance, TrianglesOfAFewCellsMarkWhatTheyTouch) {
    const Grid grid = unit_grid(70, 9, 10);
    for (const float size : {0.6F, 1.7F, 3.9F}) {
        std::mt19937 random(7);
        const auto below = [&](float limit) {
            return std::floor(static_cast<float>(random() % 4096) * limit / 512) / 8;
        };
        Shape shape;
        for (std::uint32_t k = 0; k < 3 * 75; k += 3) {
            const Vec3 corner{below(69), below(8), below(9)};
            for (int count = 0; count < 3; ++count)
                shape.points.push_back(corner + Vec3{below(size), below(size), below(size)});
            shape.triangles.push_back({k, k + 1, k + 2});
        }
        EXPECT_EQ(cells_of(shape, grid), plain::filled_cells(grid, plain::touched_cells(shape, grid, 1e-9))) << size;
    }
}

TEST_P(Conformance, WhatLiesBeyondTheGridIsLeftOut) {
    const Grid grid = unit_grid(64, 8, 8);
    Shape shape;
    shape.add_patch(1, 1, [](float u, float v) { return Vec3{2e4F * u - 1e4F, 2e4F * v - 1e4F, 3.5F}; });
    shape.add_box({100, 100, 100}, {3e30F, 200, 200});
    EXPECT_EQ(cells_of(shape, grid), cells_where(grid, [](Cell c) { return c.z == 3; }));
    const std::uint32_t inner = cell_index(grid, {62, 6, 6});
    EXPECT_EQ(backend->cells(*solid_of(grid, {0, inner, inner + 1, inner})), Cells{inner});
}

TEST_P(Conformance, AnEmptySolidHasEmptyAnswers) {
    const auto solid = solid_of(unit_grid(3, 3, 3), {});
    EXPECT_TRUE(backend->cells(*solid).empty());
    EXPECT_TRUE(backend->squared_depths(*solid).empty());
    EXPECT_TRUE(backend->geodesics(*solid, {}, 2, {}).empty());
}

TEST_P(Conformance, DepthIsTheDistanceToTheNearestEmptyCell) {
    const Grid grid = unit_grid(15, 15, 15);
    const Cells cells = cells_where(grid, [](Cell c) { return c.x != 6 || c.y != 7 || c.z != 8; });
    Cells expected;
    for (const std::uint32_t index : cells) {
        const auto [x, y, z] = cell_at(grid, index);
        const int wall = std::min({x, y, z, 14 - x, 14 - y, 14 - z});
        expected.push_back(std::min(wall * wall, (x - 6) * (x - 6) + (y - 7) * (y - 7) + (z - 8) * (z - 8)));
    }
    EXPECT_EQ(backend->squared_depths(*solid_of(grid, cells)), expected);

    const Grid long_grid = unit_grid(70, 12, 13);
    const Cells holed = sponge(long_grid, 98);
    EXPECT_EQ(backend->squared_depths(*solid_of(long_grid, holed)), plain::squared_depths(long_grid, holed));
}

TEST_P(Conformance, PathsGoRoundAUBendAndNotAcrossIt) {
    const Grid grid = unit_grid(70, 7, 3);
    const Cells cells = cells_where(
        grid, [](Cell c) { return c.x == 68 ? c.y == 3 : c.x <= 66 && (c.y == 1 || c.y == 5 || c.x == 66); });
    const auto voxel = [&](int x, int y) {
        return static_cast<std::uint32_t>(std::ranges::find(cells, cell_index(grid, {x, y, 1})) - cells.begin());
    };
    // Source 1 has no seed, and source 2 starts so dear that it saturates.
    const std::vector<Seed> seeds{{voxel(1, 1), 0, 9}, {voxel(1, 1), 0, 5}, {voxel(1, 1), 2, unreached - 20}};
    constexpr std::uint16_t round = 5 + 2 * 64 * face_step + 2 * edge_step + 2 * face_step, never = unreached;
    EXPECT_EQ(backend->geodesics(*solid_of(grid, cells), seeds, 3, Cells{voxel(1, 5), voxel(68, 3), voxel(2, 1)}),
              (std::vector<std::uint16_t>{round, never, never, never, never, never, 21, never, never - 4}));
}

TEST_P(Conformance, PathsLeaveASeedThatTouchesTheRestOnlyAtACorner) {
    const Grid grid = unit_grid(20, 20, 20);
    const Cells cells = cells_where(grid, [](Cell c) { return c.x == c.y && c.y == c.z && c.x >= 7; });
    const auto costs = backend->geodesics(*solid_of(grid, cells), std::vector<Seed>{{}}, 1, first_voxels(cells.size()));
    for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) EXPECT_EQ(costs.at(voxel), voxel * corner_step);
}

TEST_P(Conformance, PathsThroughASpongeAreDijkstras) {
    for (const auto& [grid, sources] : {std::pair{unit_grid(68, 10, 7), 3U}, {unit_grid(11, 12, 11), 35U}}) {
        const Cells cells = sponge(grid, 25);
        const std::vector<Seed> seeds = problems::random_seeds(cells.size(), sources, 2, sources);
        EXPECT_EQ(backend->geodesics(*solid_of(grid, cells), seeds, sources, first_voxels(cells.size())),
                  plain::geodesics(grid, cells, seeds, sources));
    }
}

TEST_P(Conformance, PathsFromMirrorImagesAreDijkstras) {
    const Grid grid = unit_grid(13, 8, 7);
    const Cells cells = cells_where(grid, [](Cell c) { return (std::abs(c.x - 6) + 2 * c.y + c.z) % 4 != 0; });
    const auto image = [&](std::uint32_t voxel) {
        const Cell c = cell_at(grid, cells[voxel]);
        return static_cast<std::uint32_t>(std::ranges::find(cells, cell_index(grid, {12 - c.x, c.y, c.z})) -
                                          cells.begin());
    };
    // Sources 2 and 4 are exact images of 0. Source 3 is one of 1, except for its cost.
    const std::vector<Seed> seeds{{1, 0, 5},         {30, 0, 0},       {11, 1, 4},
                                  {image(30), 2, 0}, {image(1), 2, 9}, {image(1), 2, 5},
                                  {image(11), 3, 6}, {image(1), 4, 5}, {image(30), 4, 0}};
    EXPECT_EQ(backend->geodesics(*solid_of(grid, cells), seeds, 5, first_voxels(cells.size())),
              plain::geodesics(grid, cells, seeds, 5));
}

TEST_P(Conformance, IndicesOutOfRangeAreRefused) {
    EXPECT_THROW(backend->stage(std::vector<Vec3>(3), std::vector<Triangle>{{0, 1, 3}}), Error);
    EXPECT_THROW(solid_of(unit_grid(3, 3, 513), {}), Error);
    EXPECT_THROW(solid_of(unit_grid(3, 3, 3), {27}), Error);
    const auto solid = solid_of(unit_grid(3, 3, 3), {13});
    EXPECT_THROW(backend->geodesics(*solid, std::vector<Seed>{{1, 0}}, 1, Cells{0}), Error);
    EXPECT_THROW(backend->geodesics(*solid, std::vector<Seed>{{0, 1}}, 1, Cells{0}), Error);
    EXPECT_THROW(backend->geodesics(*solid, {}, 1, Cells{1}), Error);
}

}  // namespace
}  // namespace sinew
