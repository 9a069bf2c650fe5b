// The pose test's measures of a skin at rest: the bones that it lies on, and its folds.
#include <numbers>
#include <numeric>

#include "kernels/bleeding/bone_query.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/placed_body.hpp"

namespace sinew {
namespace {

TEST_P(Conformance, SkinIsMatchedToTheBonesBehindIt) {
    // A chain of five bones along x, each 0.2 long. The last has no skin.
    std::vector<JointBone> joints;
    std::vector<Vec3> tails;
    for (int k = 0; k < 5; ++k) {
        const Vec3 head{0.2F * static_cast<float>(k), 0, 0};
        const auto first = static_cast<std::uint32_t>(k);
        joints.push_back({head, first, first + 1, head + Vec3{0.1F, 0, 0}, 0.1F, k - 1, k, k, 5});
        tails.push_back(head + Vec3{0.2F, 0, 0});
    }
    const std::vector<Vec3> points{{0.1F, 0.03F, 0}, {0.1F, 0.03F, 0}, {0.21F, 0.03F, 0}, {0.95F, 0.03F, 0}};
    std::vector<Vec3> normals(points.size(), {0, 1, 0});
    normals[1] = {0, -1, 0};
    const Weights weights{2, {0, 1, 0, 3, 0, 3, 3, 0}, {0.7F, 0.3F, 0.7F, 0.3F, 0.96F, 0.04F, 1, 0}};
    const std::vector<std::uint16_t> weighted{0, 1, 2, 3}, unweighted{4};
    const BoneQuery query{joints, tails, normals, weighted, unweighted};
    const auto mesh = backend->stage(points, {});
    const std::vector<BoneMatch> matches = backend->match_bones(*mesh, weights, query);
    ASSERT_EQ(matches.size(), points.size());
    EXPECT_LT(distance(matches[0].nearest.position, {0.1F, 0, 0}), 1e-6F);
    EXPECT_NEAR(matches[0].nearest.cost, 0.03F, 1e-6F);
    EXPECT_NEAR(matches[1].nearest.cost, 0.1F, 1e-6F);  // The bone is in front of it.
    EXPECT_EQ(matches[0].far_slots, 0U);                // A neighbour is never far.
    EXPECT_EQ(matches[1].far_slots, 2U);
    EXPECT_EQ(matches[2].far_slots, 0U);  // Too light to count.
    EXPECT_EQ(matches[2].nearest.joint, 1);
    EXPECT_EQ(matches[2].anchor.joint, 0);
    EXPECT_EQ(matches[2].unweighted, -1);
    EXPECT_EQ(matches[3].unweighted, 4);
    const auto cpu = make_cpu_backend();
    EXPECT_TRUE(same_bytes(matches, cpu->match_bones(*cpu->stage(points, {}), weights, query)));

    // Weights that change are sent again.
    Weights mended = weights;
    mended.joints[3] = 1;
    EXPECT_EQ(backend->match_bones(*mesh, mended, query).at(1).far_slots, 0U);
    EXPECT_TRUE(backend->match_bones(*backend->stage({}, {}), {1}, {joints, tails}).empty());
    joints[1].carrier = 2;
    EXPECT_THROW(backend->match_bones(*mesh, weights, query), Error);
}

TEST_P(Conformance, TheFoldOfATubeIsItsRingAtHalfWeight) {
    constexpr float radius = 0.05F, blend = 0.2F, turn = 2 * std::numbers::pi_v<float>;
    constexpr std::size_t around = 24, row = around + 1;
    problems::Shape tube;
    tube.add_patch(around, 40, [](float u, float v) {
        return Vec3{radius * std::sin(turn * u), v - 0.51F, radius * std::cos(turn * u)};
    });
    Weights weights{2};
    for (const Vec3 point : tube.points) {
        const float on = std::clamp(0.5F + point.y / (2 * blend), 0.0F, 1.0F);
        weights.joints.insert(weights.joints.end(), {0, 1});
        weights.values.insert(weights.values.end(), {1 - on, on});
    }
    const auto count = static_cast<std::uint32_t>(tube.triangles.size());
    PoseTrials trials{.joints = 2};
    trials.regions.ranks = {0, 1};
    trials.regions.triangles.resize(count);
    std::iota(trials.regions.triangles.begin(), trials.regions.triangles.end(), 0U);
    const Vec3 up{0, 1, 0};
    trials.folds = {{{1, 0, count, 1, 2, {}, up}, {0, 0, count, 0, 2, -up, up}, {1, 0, 0, 1, 2, {}, up}},
                    {{-1, 1}, {0, 1}}};
    trials.folds.surroundings.assign(tube.points.size(), Surroundings::whole);
    const auto measure = [&](Backend& on) {
        return on.try_poses(*on.stage(tube.points, tube.triangles), weights, trials).folds;
    };
    const std::vector<MeasuredFold> folds = measure(*backend);
    ASSERT_EQ(folds.size(), 3U);
    const Fold& fold = folds[0].fold;
    EXPECT_TRUE(fold.ring);
    EXPECT_LT(length(fold.centre), 1e-3F);
    EXPECT_GT(fold.axis.y, 0.999F);
    EXPECT_NEAR(fold.radius, radius, 5e-4F);
    EXPECT_NEAR(fold.length, turn * radius, 2e-3F);
    EXPECT_NEAR(fold.span, 0.025F, 1e-5F);
    EXPECT_NEAR(fold.gap, 0.01F, 1e-5F);
    EXPECT_NEAR(fold.blend, 4 * blend / 3, 2e-3F);  // The mean of 4 w (1 - w) is two thirds.
    EXPECT_EQ(folds[0].noise, 0);
    EXPECT_EQ(folds[1].fold.length + folds[2].fold.length, 0);  // The root has no fold, nor has an empty region.

    // Three points rise by 0.2, which is 0.1375 above their highest neighbours.
    for (const std::size_t point : {22 * row + 3, 22 * row + 9, 22 * row + 15}) {
        weights.values[2 * point] -= 0.2F;
        weights.values[2 * point + 1] += 0.2F;
    }
    const MeasuredFold spiked = measure(*backend).at(0), expected = measure(*make_cpu_backend()).at(0);
    const auto near = [&](Vec3 point) { return distance(point, spiked.fold.centre) <= 3.5F * spiked.fold.radius; };
    EXPECT_NEAR(spiked.noise * static_cast<float>(std::ranges::count_if(tube.points, near)), 3 * 0.1375F, 1e-4F);
    EXPECT_TRUE(spiked.noise == expected.noise && spiked.fold.centre == expected.fold.centre &&
                spiked.fold.radius == expected.fold.radius && spiked.fold.blend == expected.fold.blend);

    // Without its whole surroundings a point is no peak, and two peaks are no noise.
    for (const Surroundings lesser : {Surroundings::partial, Surroundings::too_few}) {
        trials.folds.surroundings[22 * row + 3] = lesser;
        EXPECT_EQ(measure(*backend).at(0).noise, 0);
    }

    // A helper that takes less than half of the bend never reaches the contour.
    trials.folds.sites = {{0, 0, count, 1, 2, {}, up}};
    trials.folds.swings[1].swing = 0.4F;
    EXPECT_EQ(measure(*backend).at(0).fold.length, 0);
    trials.folds.sites[0].end_triangle = count + 1;
    EXPECT_THROW(measure(*backend), Error);
}

}  // namespace
}  // namespace sinew
