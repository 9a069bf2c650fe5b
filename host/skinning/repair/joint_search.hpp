// Moving joints to where their skin deforms better, and skinning again.
#pragma once

#include "skinning/skin_model.hpp"

namespace sinew {

/// The findings on the anatomy of `fitted`, and those that `skinning` has on its deformation.
Diagnosis whole_diagnosis(Context& context, const FittedModel& fitted, const SkinningResult& skinning,
                          const Thresholds& thresholds);

/// By `badness`, but only whole failures and findings count.
bool has_fewer_faults(const Diagnosis& one, const Diagnosis& other);

/// `skin_model`, which with `refine` may move the `movable` joints of `fitted` a little. At the best quality, every
/// limb's joints move toward the pivots that strain their skin least. At any, so do those of a finding that a pivot can
/// cause, if that removes a finding. A rig of the default quality that has none costs nothing more.
SkinningResult skin_with_joint_search(Context& context, FittedModel& fitted, const WeightOptions& options,
                                      const Thresholds& thresholds, bool refine);

}  // namespace sinew
