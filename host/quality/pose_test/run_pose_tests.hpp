// All the tests of a skinned asset, on its whole mesh.
#pragma once

#include <optional>

#include "io/model.hpp"
#include "quality/pose_test/pose_findings.hpp"

namespace sinew {

/// A skinned asset, ready to be tested or repaired.
struct TestModel : SkinnedModel {
    std::vector<std::uint32_t> welded;  ///< For each point of `mesh`, its index in `skinned`.
    SkinnedSurface skinned;
};

/// Refuses an asset with no skin. With `posed_as`, its roles and axes are those of that rig, which has its joints.
TestModel make_test_model(Context& context, const Asset& asset, Mesh mesh, const Rig* posed_as = nullptr);

struct RigTestResult {
    Diagnosis diagnosis;
    /// These are empty if the skin is too broken to pose.
    std::optional<TestModel> model;
    PoseMetrics metrics;
    std::vector<PoseFinding> pose_findings;
};

/// `mesh` is the asset flattened, and `thresholds` are complete.
RigTestResult run_pose_tests(Context& context, const Asset& asset, const Mesh& mesh, int influences,
                             const Thresholds& thresholds, TestDepth depth = TestDepth::everything,
                             const Rig* posed_as = nullptr);

}  // namespace sinew
