// Fitting a body again when its landmarks say that the first fit took the wrong parts for its limbs.
#pragma once

#include "skeleton/overrides/apply_overrides.hpp"

namespace sinew {

/// Corrects the labels of `scene.anatomy`, and `skeleton`, which was fitted to them, where markers are given or a
/// limb's pins are far from it. Returns `overrides` with the markers turned into pins and bone ends.
SkeletonOverrides refit_to_landmarks(Context& context, SceneSegmentation& scene, const BodyOptions& options,
                                     SkeletonOverrides overrides, Skeleton& skeleton);

}  // namespace sinew
