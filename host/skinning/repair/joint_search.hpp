// Moving joints to where their skin deforms better, and skinning again.
#pragma once

#include "skinning/skin_model.hpp"

namespace sinew {

/// `skin_model`, which may move the `movable` joints of `fitted` a little. At the best quality,
/// every limb's joints move toward the pivots that strain their skin least. With `refine`, so do those of a finding
/// that a pivot can cause, if that removes a finding. A rig of the default quality that has none costs nothing more.
SkinningResult skin_with_joint_search(Context& context, FittedModel& fitted, const WeightOptions& options,
                                      const Thresholds& thresholds, bool refine);

}  // namespace sinew
