// Weight refinement driven by the pose tests.
#pragma once

#include "quality/pose_test/pose_findings.hpp"

namespace sinew {

/// Whether `refine_weights` has a repair for the symptom.
bool weights_can_mend(const RigFinding& finding);

/// Tests the weights, and changes them around each finding that they can mend, and nowhere else. Findings less severe
/// than `least` are left alone; `Verdict::pass` takes in the notes.
std::vector<RepairOutcome> refine_weights(Backend& backend, SkinnedSurface& skinned, const Thresholds& thresholds,
                                          TestDepth depth, Verdict least);

/// Sets a point's total weight on the joint's subtree, keeping the proportions inside and outside it. A point with
/// weight on only one side is unchanged.
void set_subtree_weight(SkinnedSurface& skinned, int joint, std::size_t point, float subtree_weight);

}  // namespace sinew
