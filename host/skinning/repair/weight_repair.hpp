#pragma once

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew {

/// Weights for the unwelded mesh, limited to `influences`. A point takes its row from `edited`, which is on the welded
/// points, only where that was changed, so rigid parts that merely touch stay separate.
Weights mesh_weights(const TestModel& model, const Weights& edited, int influences);

/// Refines the weights, closes seams, normalises, and cuts to `influences`.
Asset with_refined_weights(Context& context, const TestModel& model, int influences, const Thresholds& thresholds,
                           std::vector<RepairOutcome>& outcomes);

}  // namespace sinew
