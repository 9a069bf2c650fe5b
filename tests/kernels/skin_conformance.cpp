#include <numeric>

#include "kernels/surface_arguments.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/kernels/plain.hpp"

namespace sinew {
namespace {

template <typename Value>
void append_bytes(std::string& bytes, const std::vector<Value>& values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
}

TEST_P(Conformance, AVertexBetweenTwoJointsMovesHalfway) {
    const std::vector<Vec3> points{{1, 0, 0}, {2, 0, 0}};
    const Weights weights{2, {0, 1, 1, 0}, {0.5F, 0.5F, 1, 0}};
    const Affine quarter_turn{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, 4}};
    const auto mesh = backend->stage(points, {});
    const std::vector<Affine> poses{{}, {}, {}, quarter_turn};
    EXPECT_TRUE(backend->skin(*mesh, weights, poses, 2) ==
                (std::vector<Vec3>{{1, 0, 0}, {2, 0, 0}, {0.5F, 0.5F, 2}, {0, 2, 4}}));
    EXPECT_EQ(backend->try_poses(*mesh, weights, {2, poses}).poses.at(1).most_stretch, 1);
    EXPECT_TRUE(backend->skin(*mesh, weights, {}, 2).empty());
    EXPECT_TRUE(backend->try_poses(*mesh, weights, {2}).poses.empty());
    EXPECT_THROW(backend->skin(*mesh, weights, poses, 1), Error);
    EXPECT_THROW(backend->try_poses(*mesh, weights, {3, poses}), Error);
    EXPECT_THROW(backend->try_poses(*mesh, weights, {.joints = 2, .regions = {{{0, 1}}, {0}, {}, {0, 1}}}), Error);
    EXPECT_THROW(backend->try_poses(*mesh, weights, {.joints = 2, .search = {poses, {0, 0, 0, 0}, {0}}}), Error);
}

TEST_P(Conformance, DistortionMeasuresAStretchAndAFold) {
    const std::vector<Vec3> points{{0, 0, 0}, {3, 0, 0}, {0, 4, 0}};
    const std::vector<Triangle> triangles{{0, 1, 2}, {0, 0, 1}};
    const Affine doubled{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}, pulled_through{.origin = {0, -8, 0}};
    const std::vector<Distortion> results =
        backend
            ->try_poses(*backend->stage(points, triangles), {1, {1, 1, 0}, {1, 1, 1}},
                        {2, {doubled, doubled, pulled_through, {}}})
            .poses;
    const auto measures = [&](int k) {
        const Distortion& d = results.at(k);
        return std::vector<float>{d.mean_strain, d.most_stretch, d.most_squash, static_cast<float>(d.flipped)};
    };
    EXPECT_EQ(measures(0), (std::vector<float>{1, 2, 2, 0}));
    EXPECT_EQ(measures(1), (std::vector<float>{0, 1, 1, 1}));
}

TEST_P(Conformance, RegionPosesMeasureABoxThatAJointOrAMorphPullsOut) {
    const problems::Shape box = problems::Shape().add_box({}, {0.5F, 0.5F, 0.5F});
    Weights weights{1};
    PoseTrials trials{.joints = 2, .regions = {.ranks = {1, 0}}};
    for (const Vec3 point : box.points) {
        weights.joints.push_back(point.y > 0 ? 0 : 1);
        weights.values.push_back(1);
        trials.morphs.push_back({point.x, 0, 0});
    }
    const auto count = static_cast<std::uint32_t>(box.triangles.size());
    trials.regions.triangles.resize(count);
    std::iota(trials.regions.triangles.begin(), trials.regions.triangles.end(), 0U);
    trials.regions.moves = {{1, 2, {.origin = {0, 0.5F, 0}}}, {1, 2, {.origin = {0, -1, 0}}}};
    trials.regions.trials = {{0, count, 0, 1}, {0, count, 0, 0}, {0, count, 1, 2}, {0, 0, 0, 1}};
    trials.regions.morph_weights = {0, -0.5F, 0, 0};
    const std::vector<RegionChange> changes =
        backend->try_poses(*backend->stage(box.points, box.triangles), weights, trials).regions;
    const float volume = std::copysign(0.125F, changes.at(0).volume_gained);  // Whichever way the box is wound.
    EXPECT_NEAR(changes[0].volume_gained, volume, 1e-6F);
    EXPECT_NEAR(changes[0].stretch, 2, 0.03F);
    EXPECT_NEAR(changes[0].strain, 1, 1e-5F);  // The four sides, each a quarter in area.
    EXPECT_EQ(changes[0].flipped, 0U);
    EXPECT_NEAR(changes[1].volume_gained, -volume / 2, 1e-6F);
    EXPECT_NEAR(changes[1].squash, 0.5F, 0.01F);
    EXPECT_EQ(changes[2].flipped, 8U);
    EXPECT_NEAR(changes[2].flipped_area, 1, 1e-6F);
    EXPECT_EQ(changes.at(3).stretch, 1);
}

TEST_P(Conformance, SearchedPosesFindTheTrianglesThatASheetCuts) {
    // Two sheets at right angles. The second is moved up through the first, along a line of known cells.
    problems::Shape sheets;
    sheets.add_patch(20, 20, [](float u, float v) { return Vec3{u, v, 0}; });
    const std::size_t first_points = sheets.points.size();
    sheets.add_patch(20, 20, [](float u, float v) { return Vec3{0.52F, 0.013F + v, u - 2.035F}; });
    Weights weights{1, std::vector<std::uint16_t>(first_points), std::vector<float>(sheets.points.size(), 1)};
    weights.joints.resize(sheets.points.size(), 1);
    const Affine raised{.origin = {0, 0, 1.5F}};
    PoseTrials trials{.joints = 2, .search = {{{}, {}, {}, raised, {}, raised}, {0, 1, 0, 1, 0, 0}}};
    trials.search.order = {1, 0};
    const std::vector<std::uint32_t> bits =
        backend->try_poses(*backend->stage(sheets.points, sheets.triangles), weights, trials).intersecting;
    const std::size_t words = intersection_words(sheets.triangles.size());
    ASSERT_EQ(bits.size(), 3 * words);
    for (std::size_t k = 0; k < sheets.triangles.size(); ++k) {
        const auto [a, b, c] = sheets.triangles[k];
        const auto side = [&](std::uint32_t point) {
            return point < first_points ? sheets.points[point].x > 0.52F : sheets.points[point].z + 1.5F > 0;
        };
        const auto found = [&](std::size_t pose) { return (bits[pose * words + k / 32] >> k % 32 & 1U) != 0; };
        EXPECT_FALSE(found(0) || found(2)) << k;
        const auto at_edge = [&](std::uint32_t point) { return std::abs(sheets.points[point].y - 0.5F) > 0.48F; };
        if (at_edge(a) || at_edge(b) || at_edge(c)) continue;
        EXPECT_EQ(found(1), side(a) != side(b) || side(a) != side(c)) << k;
    }
}

TEST_P(Conformance, ManyPosesMatchPlainSkinning) {
    problems::Shape cloth;
    cloth.add_patch(23, 31, [](float u, float v) { return Vec3{u, 0.999F * v, 0.2F * std::sin(5 * u + v)}; });
    const auto mesh = backend->stage(cloth.points, cloth.triangles);
    const std::vector<Affine> poses = problems::random_poses(19 * 5, 5);
    for (const int influences : {1, 4}) {
        const Weights weights = problems::banded_weights(cloth.points, 5, influences);
        const std::vector<Vec3> posed = backend->skin(*mesh, weights, poses, 5);
        const std::vector<Vec3> expected = plain::skin(cloth.points, weights, poses, 5);
        ASSERT_EQ(posed.size(), expected.size());
        for (std::size_t k = 0; k < posed.size(); ++k) ASSERT_LT(distance(posed[k], expected[k]), 1e-6F) << k;

        const std::vector<Distortion> measured = backend->try_poses(*mesh, weights, {5, poses}).poses;
        const std::vector<Distortion> truth = plain::distortion(cloth, weights, poses, 5);
        ASSERT_EQ(measured.size(), truth.size());
        for (std::size_t k = 0; k < truth.size(); ++k) {
            const Distortion &a = measured[k], &b = truth[k];
            ASSERT_LT(widest_gap({a.mean_strain, a.most_stretch, a.most_squash},
                                 {b.mean_strain, b.most_stretch, b.most_squash}),
                      1e-4F)
                << k;
            ASSERT_EQ(a.flipped, b.flipped) << k;
        }
    }
}

TEST_P(Conformance, EveryRunGivesTheSameBytesAndExactResultsAreTheCpus) {
    const Fingerprint first = fingerprint(*backend, 1500, 24, 6);
    EXPECT_TRUE(fingerprint(*backend, 1500, 24, 6) == first);
    EXPECT_TRUE(fingerprint(*make_cpu_backend(), 1500, 24, 6).exact == first.exact);
}

}  // namespace

Fingerprint fingerprint(Backend& backend, int triangles, int resolution, std::uint32_t joints) {
    Fingerprint print;
    const problems::Shape shape = problems::figure(triangles);
    const auto mesh = backend.stage(shape.points, shape.triangles);
    const auto solid = backend.voxelize(*mesh, {{}, 1.0F / resolution, resolution, resolution, resolution}, {});
    std::vector<std::uint32_t> voxels = backend.cells(*solid);
    append_bytes(print.exact, voxels);
    append_bytes(print.exact, backend.squared_depths(*solid));
    const PathTree tree = backend.deepest_paths(*solid, static_cast<std::uint32_t>(voxels.size() / 2));
    append_bytes(print.exact, tree.voxels);
    append_bytes(print.exact, tree.flesh);
    std::iota(voxels.begin(), voxels.end(), 0);
    append_bytes(print.exact,
                 backend.geodesics(*solid, problems::random_seeds(voxels.size(), joints, 3, 1), joints, voxels));

    const LinearSystem system = problems::heated_tube(resolution / 4, resolution, joints);
    append_bytes(print.rounded, backend.values(*backend.solve(system)));
    LinearSystem rod = problems::bent_rod(3 * joints, joints);
    rod.bounds = Bounds{};
    append_bytes(print.rounded, backend.values(*backend.solve(rod)));

    problems::Random generator(2);
    std::vector<float> table(100 * joints);
    for (float& value : table) value = generator.between(0, 1);
    const Weights weights =
        backend.strongest(*backend.adopt(table, joints), problems::random_blends(shape.points.size(), 100, 3), 4);
    append_bytes(print.exact, weights.joints);
    append_bytes(print.exact, weights.values);
    const std::vector<Affine> poses = problems::random_poses(3 * joints, 4);
    append_bytes(print.exact, backend.skin(*mesh, weights, poses, joints));
    PoseTrials trials{joints, poses};
    std::vector<std::uint32_t> all(shape.triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    const auto count = static_cast<std::uint32_t>(all.size());
    trials.regions = {{{0, count, 0, 2}, {count / 3, count, 1, 2}}, all, {{0, 1, poses[0]}, {2, 4, poses[1]}}};
    trials.regions.ranks.resize(joints);
    std::iota(trials.regions.ranks.rbegin(), trials.regions.ranks.rend(), 0);
    trials.search = {std::vector<Affine>(joints),
                     std::vector(joints, IntersectionSearch::no_body),
                     {trials.regions.ranks.begin(), trials.regions.ranks.end()}};
    trials.folds = {{{0, 0, count, 0, joints / 2, {}, {0, 1, 0}}},
                    std::vector<JointSwing>(joints),
                    std::vector(shape.points.size(), Surroundings::whole)};
    const TrialResults tried = backend.try_poses(*mesh, weights, trials);
    append_bytes(print.rounded, tried.poses);
    append_bytes(print.exact, tried.regions);
    append_bytes(print.exact, tried.intersecting);
    const auto& [fold, noise] = tried.folds.at(0);
    append_bytes(print.exact, std::vector{fold.length, fold.radius, fold.blend, noise});
    return print;
}

}  // namespace sinew
