#include "core/bvh.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace sinew::test {
namespace {

TEST(Bvh, FindsTheSameOverlapsAsBruteForceAfterARefit) {
    std::mt19937 random(1);
    const auto draw = [&] { return static_cast<float>(random() % 1000) / 1000; };
    std::vector<Vec3> rest, posed;
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> groups;
    for (std::uint32_t k = 0; k < 300; ++k) {
        const Vec3 centre{draw(), draw(), draw()}, translation = Vec3{draw(), draw(), draw()} * 0.3F;
        for (int corner = 0; corner < 3; ++corner) {
            rest.push_back(centre + Vec3{draw(), draw(), draw()} * 0.2F);
            posed.push_back(rest.back() + translation);
        }
        triangles.push_back({3 * k, 3 * k + 1, 3 * k + 2});
        groups.push_back(centre.x < 0.5F ? 0 : Bvh::no_group);
    }
    std::multiset<std::pair<std::uint32_t, std::uint32_t>> expected, found;
    const auto box = [&](std::size_t k) { return bounding_box(std::span(posed).subspan(3 * k, 3)); };
    for (std::uint32_t a = 0; a < triangles.size(); ++a) {
        for (std::uint32_t b = a + 1; b < triangles.size(); ++b) {
            if ((groups[a] != 0 || groups[b] != 0) && box(a).overlaps(box(b))) expected.emplace(a, b);
        }
    }
    Bvh bvh(rest, triangles);
    bvh.refit(posed, triangles, groups);
    bvh.for_each_overlap(1'000'000, [&](std::uint32_t a, std::uint32_t b) { found.emplace(std::minmax(a, b)); });
    EXPECT_GT(expected.size(), 50);
    EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace sinew::test
