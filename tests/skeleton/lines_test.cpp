#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/body.hpp"
#include "tests/skeleton/fitted_creature.hpp"

namespace sinew {
namespace {

TEST(Path, IsAddressedByArcLength) {
    const Path path = Path::through({{0, 0, 0}, {3, 0, 0}, {3, 4, 0}});
    EXPECT_FLOAT_EQ(path.length(), 7);
    EXPECT_EQ(path.at(5), (Vec3{3, 2, 0}));
    EXPECT_EQ(path.at(99), path.end());
    EXPECT_FLOAT_EQ(path.nearest({9, 1, 0}), 4);
    EXPECT_EQ(path.between(5, 1).at(2), (Vec3{3, 0, 0}));
    EXPECT_FLOAT_EQ(path.mapped({{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {}}).length(), 14);
}

TEST(Bends, AJointGoesToTheBendAndNotTheMiddle) {
    const Vec3 knee{0.38F, 0, 0};
    const std::vector<Vec3> corners =
        skeleton::cut_at_bends(Path::through({{}, knee, knee + Vec3{0, 0.62F, 0}}), {0.5F}, 0.05F);
    ASSERT_EQ(corners.size(), 3U);
    EXPECT_LT(distance(corners[1], knee), 0.02F);
}

TEST(Bends, AStraightLimbIsCutWhereItNarrows) {
    std::vector<PathPoint> points;
    for (int k = 0; k <= 100; ++k)
        points.push_back({{static_cast<float>(k) / 100, 0, 0}, std::abs(k - 56) < 2 ? 0.03F : 0.08F});
    EXPECT_NEAR(skeleton::cut_at_bends(Path(points), {0.5F}, 0.06F)[1].x, 0.56F, 0.021F);
}

TEST(Bends, ALegGetsAsManyBonesAsItHasSegments) {
    EXPECT_EQ(skeleton::cut_where_bent(Path::through({{}, {1, 1, 0}, {2, 0, 0}}), 2, 5).size(), 3U);
    EXPECT_EQ(skeleton::cut_where_bent(Path::through({{}, {1, 1, 0}, {2, 0, 0}, {3, 1, 0}, {4, 0, 0}}), 2, 5).size(),
              5U);
}

TEST(CentreLines, RunDownTheMiddleOfAWindingTube) {
    const FittedCreature snake({"serpentine", 0, 8000, {{"pose", "winding"}}});
    const skeleton::Body& body = *snake.anatomy.body;
    for (const Joint& joint : snake.creature.skeleton.joints) {
        const Vec3 truth = snake.surface.frame.to_body(joint.position);
        float least = 1;
        for (const CentreLine& line : body.lines)
            least = std::min(least, distance(truth, line.path.at(line.path.nearest(truth))));
        EXPECT_LT(least, 1.5F * snake.volume.grid.spacing) << joint.name;
    }
}

TEST(Body, FindsEachPairOfLimbsOnce) {
    const FittedCreature beast({"quadruped", 0, 8000, {{"ears", "none"}}});
    const auto& pairs = beast.anatomy.body->pairs;
    EXPECT_EQ(std::ranges::count_if(pairs, [](const skeleton::Pair& pair) { return pair.limb().shaft > 0.05F; }), 2);
    EXPECT_TRUE(pairs[0].mirrored && pairs[1].mirrored);
}

}  // namespace
}  // namespace sinew
