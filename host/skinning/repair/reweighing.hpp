#pragma once

#include "quality/pose_test/checkup.hpp"

namespace sinew {

/// Weights for each point of the specimen's mesh, with at most `influences` joints. A point takes its row of `edited`,
/// which has one for each of the subject's points, where that differs from the subject's. Elsewhere it keeps its own,
/// so rigid parts that merely touch stay apart.
Weights mesh_weights(const Specimen& specimen, const Weights& edited, int influences);

/// Refines the weights, closes seams, normalises, and cuts to `influences`.
Asset with_refined_weights(Context& context, const Specimen& specimen, int influences, const Thresholds& thresholds,
                           std::vector<RepairOutcome>& outcomes);

}  // namespace sinew
