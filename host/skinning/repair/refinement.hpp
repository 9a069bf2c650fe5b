// Changes to the weights that lower what the pose tests measure.
#pragma once

#include "quality/pose_test/judgement.hpp"

namespace sinew {

/// Changes the subject's weights round each complaint that weights can mend, and nowhere else. The examination and the
/// complaints are brought up to date, but for the measures of whole poses and of self-intersection.
std::vector<RepairOutcome> refine_weights(Backend& backend, Subject& subject, const Thresholds& thresholds,
                                          Examination& examination, std::vector<Complaint>& complaints);

/// Sets how much of a point follows the joint, and keeps the proportions among its weights on either side. A point
/// that is wholly on one side has nothing to scale, and stays.
void set_grip(Subject& subject, int joint, std::size_t point, float grip);

}  // namespace sinew
