// The quick tests at the end of `rig`, on the coarse level where its weights are solved.
#pragma once

#include "quality/pose_test/pose_findings.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {

/// A coarse level with weights on it, and the measures of each joint in every named pose.
struct CoarseTest {
    SkinnedSurface skinned;
    PoseMetrics metrics;
    std::vector<PoseFinding> pose_findings;
};

/// Tests a solution. `rig` is in world space, and `thresholds` are complete.
CoarseTest test_coarse_weights(Backend& backend, const Rig& rig, const BodyFrame& frame, const CoarseWeights& coarse,
                               int influences, const Thresholds& thresholds);

/// Refines the solution around each finding, and updates the test.
std::vector<RepairOutcome> refine_coarse_weights(Backend& backend, const Thresholds& thresholds, CoarseTest& test,
                                                 CoarseWeights& coarse);

/// The diagnosis of the finished weights, which have a row for each point of the mesh that `surface` was made from.
/// They are posed at the points that are nodes of the test's graph.
Diagnosis diagnose_weights(Backend& backend, CoarseTest test, const Surface& surface, const SkinGraph& graph,
                           const Weights& weights, const Thresholds& thresholds);

}  // namespace sinew
