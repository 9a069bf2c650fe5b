#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "kernels/parallel.hpp"
#include "kernels/weld/merging.hpp"
#include "tests/surface/blocks.hpp"

namespace sinew::test {
namespace {

/// Each triangle with points of its own.
Mesh as_soup(const Mesh& mesh) {
    Mesh soup;
    for (const Triangle& t : mesh.triangles) {
        const auto first = static_cast<std::uint32_t>(soup.points.size());
        soup.points.insert(soup.points.end(), {mesh.points[t.a], mesh.points[t.b], mesh.points[t.c]});
        soup.triangles.push_back({first, first + 1, first + 2});
    }
    return soup;
}

std::string refusal_of(const Mesh& mesh) {
    try {
        welded(mesh);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::bad_input) return error.cause();
    }
    return "";
}

TEST(Weld, MergesWhatRoundingPartedAndNothingElse) {
    constexpr std::uint32_t count = 20'000;
    std::minstd_rand generator(1);
    const auto share = [&] {
        return static_cast<float>(generator()) / static_cast<float>(std::minstd_rand::max()) - 0.5F;
    };
    std::vector<Vec3> points;
    points.reserve(3 * count);
    for (std::uint32_t k = 0; k < count; ++k) points.push_back({share(), share(), share()});
    for (std::uint32_t k = 0; k < count; ++k) points.push_back(points[k] + Vec3{share(), share(), share()} * 1.5e-6F);
    for (std::uint32_t k = 0; k < count; ++k) points.push_back(points[k] + Vec3{1e-4F, 0, 0});

    std::vector<std::uint32_t> places, alone;
    const std::vector<Vec3> distinct = merge_points(points, places);
    ASSERT_EQ(distinct.size(), 2 * count);
    for (std::uint32_t k = 0; k < count; ++k) {
        ASSERT_TRUE(distinct[k] == points[k]);
        ASSERT_EQ(places[k], k);
        ASSERT_EQ(places[count + k], k);
        ASSERT_EQ(places[2 * count + k], count + k);
    }
    with_threads(1, [&] { merge_points(points, alone); });
    EXPECT_EQ(alone, places);
}

TEST(Weld, MergesDoNotChainAlongADenseRow) {
    std::vector<Vec3> points;
    for (int k = 0; k <= 1000; ++k) points.push_back({0, static_cast<float>(k) * 1e-3F, 0});
    for (int k = 0; k < 1000; ++k) points.push_back({static_cast<float>(k) * 5e-7F, 0, 0});
    std::vector<std::uint32_t> places;
    const std::vector<Vec3> distinct = merge_points(points, places);
    for (std::size_t k = 0; k < points.size(); ++k) ASSERT_TRUE(is_near(distinct[places[k]], points[k], 1e-4F));
}

TEST(Weld, KeepsTheFirstOfEachDoubledTriangle) {
    using Corners = std::array<std::uint32_t, 3>;
    std::minstd_rand generator(2);
    // Few points give each many triangles and many doubles; many give a sparse mesh.
    for (const std::uint32_t count : {30U, 3000U}) {
        std::vector<std::uint32_t> places(count);
        for (std::uint32_t k = 0; k < count; ++k) places[k] = k / 2;
        const auto any = [&] { return static_cast<std::uint32_t>(generator() % count); };
        std::vector<Triangle> given;
        std::vector<Corners> expected, found;
        std::set<std::set<std::uint32_t>> seen;
        for (int k = 0; k < 3000; ++k) {
            const Triangle t =
                k % 7 == 6 ? Triangle{given[k / 2].c, given[k / 2].b, given[k / 2].a} : Triangle{any(), any(), any()};
            given.push_back(t);
            const Corners corners{places[t.a], places[t.b], places[t.c]};
            const std::set<std::uint32_t> set(corners.begin(), corners.end());
            if (set.size() == 3 && seen.insert(set).second) expected.push_back(corners);
        }
        for (const Triangle& t : distinct_triangles(given, places)) found.push_back({t.a, t.b, t.c});
        EXPECT_EQ(found, expected);
    }
}

TEST(Weld, ASoupBecomesOneShellInAUnitBox) {
    const Mesh soup = as_soup(block({10, 20, 30}, {11, 22, 34}));
    const Surface surface = welded(soup);
    EXPECT_EQ(surface.triangles.size(), 12);
    ASSERT_EQ(surface.shells.size(), 1);
    EXPECT_EQ(surface.shells[0].point_count, 8);
    EXPECT_TRUE(is_near(surface.box.high, {0.125F, 0.5F, 0.25F}));
    EXPECT_TRUE(is_near(surface.shells[0].box.low, {-0.125F, -0.5F, -0.25F}));
    EXPECT_FLOAT_EQ(surface.area, 28.0F / 16);
    for (std::size_t k = 0; k < soup.points.size(); ++k) {
        EXPECT_TRUE(is_near(surface.frame.to_world(surface.points[surface.welded[k]]), soup.points[k]));
    }
}

TEST(Weld, SpecksAndFarScrapsAreStrayAndDoNotMoveTheFrame) {
    Mesh mesh = block({0.5F, 0.5F, 0.5F}, {0.51F, 0.51F, 0.51F});
    add_block(mesh, {-0.25F, 0, -0.1F}, {0.25F, 2, 0.1F});
    add_block(mesh, {9, 0, 0}, {9.05F, 0.05F, 0.05F});
    add_block(mesh, {-0.025F, 1, 0.1F}, {0.025F, 1.05F, 0.15F});  // As small as the scrap, but on the body.
    mesh.points.push_back({1e17F, 0, 0});
    const Surface surface = welded(mesh);
    std::vector<bool> strays(surface.shells.size());
    for (std::size_t k = 0; k < strays.size(); ++k) strays[k] = surface.shells[k].stray;
    EXPECT_EQ(strays, (std::vector{true, false, true, false, true}));
    EXPECT_FLOAT_EQ(surface.frame.length, 2);
    EXPECT_TRUE(is_near(surface.frame.origin, {0, 1, 0.025F}));
    ASSERT_EQ(surface.body_triangles, 24);
    for (std::uint32_t k = 0; k < 48; ++k) EXPECT_EQ(strays[surface.shell_of[surface.triangles.at(k).a]], k >= 24);
    EXPECT_TRUE(std::isfinite(squared_length(surface.points.back())));
}

TEST(Weld, RefusesWhatHasNoAreaAndSaysWhy) {
    EXPECT_NE(refusal_of(block({}, {1, 0, 0})).find("points or lines"), std::string::npos);
    Mesh pair = block({}, {1, 1, 1});
    add_block(pair, {2e4F, 0, 0}, {2e4F + 1, 1, 1});
    EXPECT_NE(refusal_of(pair).find("far apart"), std::string::npos);
}

TEST(Symmetry, FindsTheMirrorAtAnyTurnAndScale) {
    for (const float degrees : {0.0F, 37.0F, 90.0F, 200.0F}) {
        for (const float scale : {1e-3F, 1e3F}) {
            const Affine place = rigid_transform(rotation_about(normalized({1, 2, 3}), radians(degrees)), {3, -1, 2});
            Mesh mesh = block_figure();
            for (Vec3& point : mesh.points) point = map_point(place, point) * scale;
            const Surface surface = welded(mesh);
            EXPECT_GT(surface.symmetry, 0.95F);
            for (std::size_t k = 0; k < mesh.points.size(); ++k) {
                const float off_mirror = surface.points[surface.welded[k]].x * surface.frame.length / scale;
                ASSERT_NEAR(std::abs(off_mirror), std::abs(block_figure().points[k].x), 2e-3) << degrees;
            }
        }
    }
}

TEST(Symmetry, AQuarterTurnGivesTheSameBody) {
    const Surface upright = welded(block_figure());
    Mesh mesh = block_figure();
    for (Vec3& point : mesh.points) point = {point.x, -point.z, point.y};
    const Surface lying = welded(mesh);
    for (std::size_t k = 0; k < upright.points.size(); ++k) EXPECT_TRUE(is_near(lying.points.at(k), upright.points[k]));
}

TEST(Symmetry, ASwordLowersTheScoreAndLeavesThePlane) {
    Mesh mesh = block_figure();
    add_block(mesh, {0.75F, 1.3F, 0}, {0.8F, 1.4F, 1.5F});
    const Surface surface = welded(mesh);
    EXPECT_TRUE(is_symmetric(surface));
    EXPECT_LT(surface.symmetry, 0.96F);
    EXPECT_NEAR(surface.frame.to_body({0, 0, 0}).x, 0, 2e-3);
    EXPECT_NEAR(surface.frame.to_body({0, 2, 1}).x, 0, 2e-3);
}

TEST(Symmetry, ACrookedShapeHasNone) {
    Mesh mesh = block({}, {1, 0.1F, 0.1F});
    add_block(mesh, {0.9F, 0, 0}, {1, 0.7F, 0.1F});
    add_block(mesh, {0.9F, 0.6F, 0}, {1, 0.7F, 0.9F});
    EXPECT_FALSE(is_symmetric(welded(mesh)));
}

}  // namespace
}  // namespace sinew::test
