#include "skinning/overrides.hpp"

#include <cmath>

#include "tests/skinning/scene.hpp"
#include "tests/support/check_rig.hpp"

namespace sinew::test {
namespace {

Points on_surface(const Scenery& scene, Points points) {
    for (std::uint32_t& point : points) point = scene.surface.welded[point];
    return points;
}

void stiffen(Scenery& scene, const Points& part, std::optional<std::uint16_t> joint) {
    Points vertex_of(scene.surface.points.size());
    for (std::uint32_t vertex = 0; vertex < scene.mesh.points.size(); ++vertex)
        vertex_of[scene.surface.welded[vertex]] = vertex;
    Weights weights = unpack_rows(scene.weights, vertex_of);
    make_rigid(scene.surface, std::array{RigidPoints{on_surface(scene, part), joint}}, weights);
    scene.weights = unpack_rows(weights, scene.surface.welded);
    check_rig(scene.mesh.points, scene.skeleton, scene.weights);
}

}  // namespace

/// A chain of five bones along x, 0.2 each. Its `painted` weights are wide envelopes.
class RepairedChain : public testing::Test {
protected:
    RepairedChain() {
        chain.capsule({0, 0, 0}, {1, 0, 0}, 0.04F, 200);
        for (int k = 0; k < 5; ++k)
            chain.joint("j" + std::to_string(k), k - 1, {0.2F * static_cast<float>(k) + 0.01F, 0, 0});
        painted = chain;
        painted.bind("envelope", {{"falloff", 3}}, 2);
        chain.bind();
        fresh = chain;
    }
    void repair(const Repair& what) {
        chain.weights = repair_weights(chain.surface, painted.weights, fresh.weights, what);
        check_rig(chain.mesh.points, chain.skeleton, chain.weights);
    }
    [[nodiscard]] float distance_to(const Scenery& other, const Points& points) const {
        EXPECT_FALSE(points.empty());
        float most = 0;
        for (const std::uint32_t point : points) {
            for (int k = 0; k < 5; ++k)
                most = std::max(most, std::abs(chain.weight(point, k) - other.weight(point, k)));
        }
        return most;
    }
    [[nodiscard]] Points between(float low, float high) const {
        return chain.where([=](Vec3 p) { return p.x >= low && p.x <= high; });
    }

    Scenery chain, painted, fresh;
};

TEST(Rigid, GivesEachShellOfAPartToItsOwnJoint) {
    Scenery arm = two_bone_arm();
    const Points upper = arm.sleeve({0.3F, 0, 0}, {0.6F, 0, 0}, 0.09F),
                 lower = arm.sleeve({0.4F, 0, 0}, {0.7F, 0, 0}, 0.1F);
    arm.bind("auto", {{"rigid-shells", 0}});
    const Points skin = arm.where([](Vec3 p) { return std::hypot(p.y, p.z) < 0.085F; });
    const Weights before = unpack_rows(arm.weights, skin);
    Points both = upper;
    both.insert(both.end(), lower.begin(), lower.end());
    stiffen(arm, both, {});
    EXPECT_EQ(arm.least(upper, 0), 1);
    EXPECT_EQ(arm.least(lower, 1), 1);
    EXPECT_EQ(unpack_rows(arm.weights, skin).values, before.values);
}

TEST(Rigid, FadesARegionIntoTheSkinAroundIt) {
    Scenery arm = two_bone_arm(200);
    arm.bind();
    const Points region = arm.where([](Vec3 p) { return p.x > 0.7F && p.x < 0.8F; });
    stiffen(arm, region, 0);
    EXPECT_EQ(arm.least(region, 0), 1);
    EXPECT_EQ(arm.most(arm.where([](Vec3 p) { return p.x > 0.85F; }), 0), 0);
    EXPECT_LT(arm.steepest_edge(), 0.6F);
}

TEST_F(RepairedChain, ChangesOnlyTheSkinOfTheNamedJoints) {
    repair({.only = {1}});
    EXPECT_EQ(distance_to(painted, between(0.55F, 1)), 0);
    EXPECT_LT(distance_to(fresh, between(0.22F, 0.4F)), 1e-5F);
    EXPECT_GT(distance_to(painted, between(0.22F, 0.4F)), 0.05F);
    EXPECT_LT(chain.steepest_edge(), 1.3F * fresh.steepest_edge());
}

TEST_F(RepairedChain, TakesBackWhatAJointHeldFarAway) {
    const Points stray = between(0.9F, 0.91F);
    for (const std::uint32_t point : stray) painted.weights.joints[point * 2 + 1] = 0;
    repair({.only = {0}});
    EXPECT_EQ(chain.most(stray, 0), 0);
}

TEST_F(RepairedChain, KeepsALockedJointsWeightEverywhere) {
    repair({.locked_joints = {2}});
    for (const std::uint32_t point : between(0, 1)) ASSERT_EQ(chain.weight(point, 2), painted.weight(point, 2));
    EXPECT_LT(distance_to(fresh, between(0.75F, 1)), 0.01F);
}

TEST_F(RepairedChain, KeepsALockedPartAndSolvesTheRest) {
    repair({.locked_points = on_surface(chain, between(0.3F, 0.5F))});
    EXPECT_EQ(distance_to(painted, between(0.3F, 0.5F)), 0);
    EXPECT_LT(distance_to(fresh, between(0.55F, 1)), 1e-5F);
}

}  // namespace sinew::test
