// Weights optimised against hundreds of poses, for `--quality best`.
#pragma once

#include "skinning/coarse_weights.hpp"

namespace sinew {

/// Cuts the weights to `influences` and moves them a little, to where random poses strain the skin least. A part that
/// is on one bone stays so. `skeleton` is in body space.
void relax_in_poses(Backend& backend, const Skeleton& skeleton, int influences, CoarseWeights& coarse);

}  // namespace sinew
