// The quick tests at the end of `rig`, on the coarse level where its weights are solved.
#pragma once

#include "quality/pose_test/pose_findings.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {

/// The graph as a surface to test, with no weights yet. `rig` is in world space.
SkinnedSurface coarse_surface(const Rig& rig, const BodyFrame& frame, const SkinGraph& graph);

/// The diagnosis of finished weights, which have a row for each point of the mesh that `surface` was made from. They
/// are posed at the points that are nodes of the graph. `thresholds` are complete.
Diagnosis diagnose_weights(Backend& backend, SkinnedSurface& skinned, const Surface& surface, const SkinGraph& graph,
                           const Weights& weights, const Thresholds& thresholds);

/// Tests a solution, and refines it around each warning and failure that weights can mend.
std::vector<RepairOutcome> mend_coarse_weights(Backend& backend, SkinnedSurface& skinned, int influences,
                                               const Thresholds& thresholds, CoarseWeights& coarse);

}  // namespace sinew
