// The skeleton stage of `rig`: find the figure, recognise it, fit its skeleton and apply the overrides.
#pragma once

#include "face/head.hpp"
#include "skeleton/overrides/apply_overrides.hpp"

namespace sinew {

/// Without `force`, throws `ErrorKind::nothing_to_rig` for a thing that is no creature. With `face`, which may
/// mark nothing, a mouth that is shut gets a jaw too.
FittedModel fit_model(Context& context, Model model, const BodyOptions& options, bool force,
                      const SkeletonOverrides& overrides, const std::optional<FaceMarkers>& face = {});

}  // namespace sinew
