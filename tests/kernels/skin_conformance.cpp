#include <numeric>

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
    EXPECT_EQ(backend->distortion(*mesh, weights, poses, 2).at(3).area, 0);
    EXPECT_TRUE(backend->skin(*mesh, weights, {}, 2).empty());
    EXPECT_TRUE(backend->distortion(*mesh, weights, {}, 2).empty());
    EXPECT_THROW(backend->skin(*mesh, weights, poses, 1), Error);
    EXPECT_THROW(backend->distortion(*mesh, weights, poses, 3), Error);
}

TEST_P(Conformance, DistortionMeasuresAStretchAndAFold) {
    const std::vector<Vec3> points{{0, 0, 0}, {3, 0, 0}, {0, 4, 0}};
    const std::vector<Triangle> triangles{{0, 1, 2}, {0, 0, 1}};
    const Affine doubled{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}, pulled_through{.origin = {0, -8, 0}};
    const std::vector<Distortion> results =
        backend->distortion(*backend->stage(points, triangles), {1, {1, 1, 0}, {1, 1, 1}},
                            std::vector{doubled, doubled, pulled_through, {}}, 2);
    const auto measures = [&](int k) {
        const Distortion& d = results.at(k);
        return std::vector<float>{d.area, d.mean_strain, d.most_stretch, d.most_squash, static_cast<float>(d.flipped)};
    };
    EXPECT_EQ(measures(0), (std::vector<float>{0, 0, 1, 1, 0}));
    EXPECT_EQ(measures(1), (std::vector<float>{6, 1, 2, 2, 0}));
    EXPECT_EQ(measures(3), (std::vector<float>{6, 0, 1, 1, 1}));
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

        const std::vector<Distortion> measured = backend->distortion(*mesh, weights, poses, 5);
        const std::vector<Distortion> truth = plain::distortion(cloth, weights, poses, 5);
        ASSERT_EQ(measured.size(), truth.size());
        for (std::size_t k = 0; k < truth.size(); ++k) {
            const Distortion &a = measured[k], &b = truth[k];
            ASSERT_LT(widest_gap({a.area, a.mean_strain, a.most_stretch, a.most_squash},
                                 {b.area, b.mean_strain, b.most_stretch, b.most_squash}),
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
    std::iota(voxels.begin(), voxels.end(), 0);
    append_bytes(print.exact,
                 backend.geodesics(*solid, problems::random_seeds(voxels.size(), joints, 3, 1), joints, voxels));

    const LinearSystem system = problems::heated_tube(resolution / 4, resolution, joints);
    append_bytes(print.rounded, backend.values(*backend.solve(system)));
    LinearSystem rod = problems::bent_rod(3 * joints, joints);
    rod.bounds = Bounds{};
    append_bytes(print.rounded, backend.values(*backend.solve(rod)));

    problems::Dice dice(2);
    std::vector<float> table(100 * joints);
    for (float& value : table) value = dice.between(0, 1);
    const Weights weights =
        backend.strongest(*backend.adopt(table, joints), problems::random_blends(shape.points.size(), 100, 3), 4);
    append_bytes(print.exact, weights.joints);
    append_bytes(print.exact, weights.values);
    const std::vector<Affine> poses = problems::random_poses(3 * joints, 4);
    append_bytes(print.exact, backend.skin(*mesh, weights, poses, joints));
    append_bytes(print.rounded, backend.distortion(*mesh, weights, poses, joints));
    return print;
}

}  // namespace sinew
