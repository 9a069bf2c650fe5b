// The skeleton stage of `rig`: find the figure, recognise it, fit its skeleton and apply the overrides.
#pragma once

#include "skeleton/overrides/apply_overrides.hpp"

namespace sinew {

/// Without `force`, a thing that is no creature comes back as it was, with its anatomy and a rig of `Plan::none` that
/// has no joints.
FittedModel fit_model(Context& context, Model model, const BodyOptions& options, bool force,
                      const SkeletonOverrides& overrides);

}  // namespace sinew
