// The skeleton of `--quality best`: many fits of each likely reading of the body, and their consensus.
#pragma once

#include "skeleton/body_options.hpp"

namespace sinew {

/// Fits each plan and facing that the options allow and that has a fair chance, on several voxel grids and from several
/// sets of views. `anatomy` becomes that of the one whose consensus is the most plausible. As
/// `fit_body`, the result is in the body's space.
Skeleton fit_ensemble(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options);

}  // namespace sinew
