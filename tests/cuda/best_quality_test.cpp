#include "datasets/creature.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/repair/joint_search.hpp"
#include "tests/cuda/emulated.hpp"

namespace sinew {

using LongBestQuality = OnEmulator;

TEST_F(LongBestQuality, GivesTheSameJointsOnBothBackends) {
    const Mesh mesh = datasets::make_creature({.plan = "serpentine", .triangles = 1'000}).mesh;
    const auto joints_on = [&](const std::unique_ptr<Backend>& backend) {
        Context context{.backend = backend.get()};
        SkeletonOverrides overrides;
        overrides.ensemble = true;
        WeightOptions options;
        options.quality = "best";
        FittedModel fitted = fit_model(context, {{}, mesh}, {}, true, overrides);
        skin_with_joint_search(context, fitted, options, complete_thresholds({}), true);
        return fitted.rig.skeleton.joints;
    };
    const std::vector<Joint> expected = joints_on(make_cpu_backend()), found = joints_on(make_emulated_backend());
    ASSERT_EQ(found.size(), expected.size());
    // The solvers differ within their tolerance, and the pivots follow the weights.
    for (std::size_t k = 0; k < found.size(); ++k)
        EXPECT_LT(distance(found[k].position, expected[k].position), 1e-3F) << found[k].name;
}

}  // namespace sinew
