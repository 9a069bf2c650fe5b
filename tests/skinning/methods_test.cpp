#include <cmath>

#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "skinning/coarse_weights.hpp"
#include "tests/skinning/scene.hpp"

namespace sinew::test {

class EveryMethod : public testing::TestWithParam<const char*> {
protected:
    /// The bounded solve is slow on the usual grid.
    const SettingValues quick =
        GetParam() == std::string("biharmonic") ? SettingValues{{"voxels", 2000}} : SettingValues{};
};

TEST_P(EveryMethod, HandsAnArmFromOneBoneToTheNextAtTheElbow) {
    Scenery arm = two_bone_arm();
    arm.bind(GetParam(), quick);
    EXPECT_GT(arm.least(arm.where([](Vec3 p) { return p.x < 0.2F; }), 0), 0.9F);
    EXPECT_GT(arm.least(arm.where([](Vec3 p) { return p.x > 0.8F; }), 1), 0.9F);
    const Points elbow = arm.where([](Vec3 p) { return std::abs(p.x - 0.5F) < 1e-3F; });
    EXPECT_GT(arm.least(elbow, 1), 0.4F);
    EXPECT_LT(arm.most(elbow, 1), 0.6F);
    EXPECT_LT(arm.steepest_edge(), 0.35F);
}

TEST_P(EveryMethod, WeighsEveryVertexOfADamagedBodyAlikeOnAnyThreadCount) {
    for (const char* damage : {"holes", "soup", "specks"}) {
        Scenery one({"quadruped", 3, 2000, {{"damage", damage}}}), many = one;
        with_threads(1, [&] { one.bind(GetParam(), quick); });
        with_threads(3, [&] { many.bind(GetParam(), quick); });
        EXPECT_EQ(one.weights.joints, many.weights.joints) << damage;
        EXPECT_EQ(one.weights.values, many.weights.values) << damage;
    }
}

TEST_P(EveryMethod, CopesWithOneJointAndWithJointsInOnePlaceOrInTheAir) {
    Scenery scene;
    const Points ball = scene.ball({}, 1);
    scene.joint("only", -1, {});
    scene.bind(GetParam(), quick);
    EXPECT_EQ(scene.least(ball, 0), 1);
    scene.joint("same", 0, {}, Vec3{});
    scene.joint("far", 1, {500, 0, 0});
    scene.bind(GetParam(), quick, 1);
    EXPECT_LT(scene.most(scene.where([](Vec3 p) { return p.x < 0; }), 2), 0.01F);
}

TEST_P(EveryMethod, GivesNothingToAJointThatDoesNotDeform) {
    Scenery arm = two_bone_arm(40);
    arm.skeleton.joints[0].deforms = false;
    arm.bind(GetParam(), quick, 8);
    EXPECT_EQ(arm.least(arm.where([](Vec3) { return true; }), 1), 1);
}

INSTANTIATE_TEST_SUITE_P(Methods, EveryMethod, testing::Values("auto", "envelope", "geodesic", "heat", "biharmonic"),
                         [](const auto& method) { return std::string(method.param); });

TEST(Envelope, FallsWithThePowerOfTheDistance) {
    Scenery arm = two_bone_arm();
    arm.bind("envelope", {{"falloff", 2}});
    // The upper bone is 0.08 away, and the lower √(0.08² + 0.1²).
    const Points ring = arm.where([](Vec3 p) { return std::abs(p.x - 0.4F) < 1e-3F; });
    EXPECT_NEAR(arm.most(ring, 1), 0.0064F / (0.0064F + 0.0164F), 1e-3F);
}

TEST(Geodesic, GoesRoundABendThatAnEnvelopeCutsAcross) {
    Scenery pin;
    pin.hairpin(0.05F, 0.9F, 0.035F);
    const int right = pin.joint("right", pin.joint("left", -1, {-0.05F, 0, 0}, Vec3{-0.05F, 0.9F, 0}), {0.05F, 0.9F, 0},
                                Vec3{0.05F, 0, 0});
    const Points left = pin.where([](Vec3 p) { return p.x < 0 && p.y < 0.3F; });
    pin.bind("envelope", {{"falloff", 2}});
    EXPECT_GT(pin.most(left, right), 0.2F);
    pin.bind("geodesic");
    EXPECT_LT(pin.most(left, right), 0.002F);
}

// On a tube of radius r, w'' = (c / r²) w past the joint, so w = exp(−x √c / r) / 2.
TEST(Heat, FadesAlongATubeAsTheEquationSays) {
    for (const double c : {1.0, 4.0}) {
        Scenery arm = two_bone_arm();
        arm.bind("heat", {{"heat", c}, {"facing", 0}, {"floor", 0}});
        for (const float x : {0.04F, 0.1F}) {
            const Points ring = arm.where([x](Vec3 p) { return std::abs(p.x - 0.5F - x) < 1e-3F; });
            EXPECT_NEAR(arm.most(ring, 0), std::exp(-x * std::sqrt(c) / 0.08) / 2, 0.005) << c << " at " << x;
        }
    }
}

// Between two short bones at the ends of a tube, the least ∫ (w'')² with level ends is the cubic 3t² − 2t³.
TEST(Biharmonic, FollowsTheCubicBetweenTwoHandles) {
    Scenery rod;
    rod.capsule({0, 0, 0}, {1, 0, 0}, 0.03F, 100);
    rod.joint("right", rod.joint("left", -1, {0.01F, 0, 0}, Vec3{0.2F, 0, 0}), {0.8F, 0, 0}, Vec3{0.99F, 0, 0});
    rod.bind("biharmonic", {{"voxels", 1500}, {"tolerance", 1e-9}});
    for (const float x : {0.1F, 0.35F, 0.5F, 0.65F}) {
        const float t = std::max((x - 0.2F) / 0.6F, 0.0F);
        EXPECT_NEAR(rod.most(rod.where([x](Vec3 p) { return std::abs(p.x - x) < 1e-3F; }), 1), t * t * (3 - 2 * t),
                    0.03F)
            << x;
    }
}

TEST(Methods, RefuseWhatTheyDoNotKnow) {
    Scenery arm = two_bone_arm(20);
    EXPECT_THROW(arm.bind("magic"), Error);
    EXPECT_THROW(arm.bind("heat", {{"alpha", 0.5}}), Error);
    EXPECT_THROW(arm.bind("geodesic", {{"alpha", 1.5}}), Error);
    EXPECT_THROW(arm.bind("geodesic", {{"alpha", NAN}}), Error);
    EXPECT_THROW(add_binding_method(heat_method()), Error);
}

TEST(Methods, LetACallerRefineTheCoarseLevel) {
    const Scenery arm = two_bone_arm(400);
    const auto backend = make_cpu_backend();
    Context context{"arm", backend.get()};
    const Surface surface = weld(context, arm.mesh);
    WeightSolution solution =
        run_method(context, surface, voxelize(context, surface), surface.frame.to_body(arm.skeleton), 1, "auto",
                   {{"nodes", 500}, {"mirror", 0}});
    CoarseWeights& coarse = solution.coarse;
    EXPECT_LT(coarse.graph.size(), surface.points.size() / 4);
    for (std::size_t at = 0; at < coarse.values.size(); ++at) coarse.values[at] = static_cast<float>(at % 2);
    const Weights weights = surface_weights(*backend, surface, solution, 1);
    EXPECT_EQ(weights.joints, std::vector<std::uint16_t>(surface.points.size(), 1));
}

}  // namespace sinew::test
