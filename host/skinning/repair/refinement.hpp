// Weight refinement driven by the pose tests.
#pragma once

#include "quality/pose_test/pose_findings.hpp"

namespace sinew {

/// Changes the weights around each finding that weights can fix, and nowhere else. `metrics` and `pose_findings` are
/// updated, except for whole poses and self-intersection.
std::vector<RepairOutcome> refine_weights(Backend& backend, SkinnedSurface& skinned, const Thresholds& thresholds,
                                          PoseMetrics& metrics, std::vector<PoseFinding>& pose_findings);

/// Sets a point's total weight on the joint's subtree, keeping the proportions inside and outside it. A point with
/// weight on only one side is unchanged.
void set_subtree_weight(SkinnedSurface& skinned, int joint, std::size_t point, float subtree_weight);

}  // namespace sinew
