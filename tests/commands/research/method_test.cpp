#include "tests/commands/research/study.hpp"
#include "tests/support/check_rig.hpp"

namespace sinew::test {
namespace {

class OutsideMethod : public Study {
protected:
    /// Binds the person with a new method.
    void bind_with(const std::function<std::vector<float>(MethodContext&)>& weigh) {
        static int count = 0;
        const std::string name = "test-" + std::to_string(++count);
        add_method({.name = name, .parameters = {{"level", "Any number.", 7, 0, 9}}, .weigh = weigh});
        sinew::bind(saved(person(), "person.glb"), scratch / "bound.glb", {.weights = {.method = name}});
    }
    static std::vector<float> everywhere(const MethodContext& body, float weight) {
        return std::vector(body.points().size() * body.skeleton().joints.size(), weight);
    }
};

TEST_F(OutsideMethod, GetsVoxelsGeodesicsAndSolves) {
    bind_with([](MethodContext& body) {
        EXPECT_EQ(body.parameter("level"), 7);
        const VoxelBody solid = body.voxelize(64);
        EXPECT_NEAR(solid.spacing, 1.0 / 64, 2e-4);
        const std::vector<Joint>& joints = body.skeleton().joints;
        const auto joint = [&](const char* name) {
            return std::ranges::find(joints, name, &Joint::name) - joints.begin();
        };
        const Vec3 foot = joints.at(joint("foot_l")).position;
        const std::vector<std::uint32_t> voxel = body.nearest_voxels({&foot, 1});
        EXPECT_LT(distance(solid.centres[voxel[0]], foot), solid.spacing);
        // The other foot is near through the air, and far through the legs.
        const std::vector<float> paths = body.geodesics(voxel);
        EXPECT_LT(paths[joint("foot_l")], 0.03);
        EXPECT_GT(paths[joint("foot_r")], 2 * distance(foot, joints[joint("foot_r")].position));

        const std::vector<MatrixEntry> matrix{{0, 0, 1}, {1, 1, 2}, {0, 1, -1}, {1, 0, -1}, {0, 0, 1}};
        const std::vector<double> sides{3, 0};
        EXPECT_THAT(body.solve(matrix, sides, 1, false), testing::Pointwise(testing::FloatNear(1e-4F), {2.0F, 1.0F}));
        EXPECT_THAT(body.solve(matrix, sides, 1, true), testing::Pointwise(testing::FloatNear(1e-4F), {1.0F, 0.5F}));

        std::vector<float> weights = body.geodesics(body.nearest_voxels(body.points()));
        for (float& weight : weights) weight = 1 / (weight + 0.01F);
        return weights;
    });
    check_rig(scratch / "bound.glb", scratch / "person.glb");
}

TEST_F(OutsideMethod, ItsMistakesAreNamed) {
    const auto fault = [&](const std::function<std::vector<float>(MethodContext&)>& weigh) {
        return refusal([&] { bind_with(weigh); });
    };
    const auto solving = [&](const std::vector<MatrixEntry>& matrix) {
        return fault([&](MethodContext& body) { return body.solve(matrix, std::vector{1.0, 1.0}, 1, false); });
    };
    EXPECT_THAT(fault([](MethodContext&) { return std::vector<float>(3); }), HasSubstr("returned 3 weights"));
    EXPECT_THAT(fault([](MethodContext& body) { return everywhere(body, 0); }), HasSubstr("without weight"));
    EXPECT_THAT(fault([](MethodContext& body) { return everywhere(body, NAN); }), HasSubstr("NaN"));
    EXPECT_THAT(fault([](MethodContext&) -> std::vector<float> { throw std::runtime_error("no luck"); }),
                HasSubstr("failed: no luck"));
    EXPECT_THAT(solving({{0, 0, 1}, {1, 1, 1}, {0, 1, 0.5}}), HasSubstr("not symmetric"));
    EXPECT_THAT(solving({{0, 0, 1}}), HasSubstr("could not solve"));
    EXPECT_THAT(solving({{2, 0, 1}}), HasSubstr("more rows or columns"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "bound.glb"));
}

TEST_F(OutsideMethod, NeedsAFreshPlainName) {
    const auto weigh = [](MethodContext& body) { return everywhere(body, 1); };
    EXPECT_THAT(refusal([&] { add_method({.name = "auto", .weigh = weigh}); }), HasSubstr("already"));
    EXPECT_THAT(refusal([&] { add_method({.name = "a:b", .weigh = weigh}); }), HasSubstr("cannot name"));
    EXPECT_THAT(refusal([&] { load_methods(in_build("libsinew.so")); }), HasSubstr("adds no method"));
}

}  // namespace
}  // namespace sinew::test
