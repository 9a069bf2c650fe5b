#include "core/bvh.hpp"

#include <gtest/gtest.h>

#include <random>

namespace sinew::test {
namespace {

TEST(Bvh, FindsTheSameNearestPointAsBruteForce) {
    std::mt19937 random(1);
    const auto draw = [&] { return static_cast<float>(random() % 1000) / 1000; };
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    for (std::uint32_t k = 0; k < 300; ++k) {
        const Vec3 centre{draw(), draw(), draw()};
        for (int corner = 0; corner < 3; ++corner) points.push_back(centre + Vec3{draw(), draw(), draw()} * 0.2F);
        triangles.push_back({3 * k, 3 * k + 1, 3 * k + 2});
    }
    const Bvh bvh(points, triangles);
    for (int trial = 0; trial < 50; ++trial) {
        const Vec3 place{draw(), draw(), draw()};
        float least = Box::far;
        for (const auto [a, b, c] : triangles) {
            const Vec3 parts = closest_barycentric(place, points[a], points[b], points[c]);
            least = std::min(least, distance(place, points[a] * parts.x + points[b] * parts.y + points[c] * parts.z));
        }
        EXPECT_NEAR(distance(place, bvh.nearest(place, Box::far).value_or(ClosestPoint{}).position), least, 1e-6F);
    }
}

}  // namespace
}  // namespace sinew::test
