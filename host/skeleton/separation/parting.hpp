#pragma once

#include "sinew/weights.hpp"
#include "skeleton/separation/limb_lines.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// A cut is too narrow for the voxels to see, so the binder may give a limb skin on the far side of it. This takes
/// such skin back, and gives the limb all of its own, wherever the surface shows it to be free. `weights` has a row for
/// each point of the mesh, on the joints of `skeleton`, which `lines` was made from.
void keep_limbs_apart(const Surface& surface, const Skeleton& skeleton, const LimbLines& lines, Weights& weights);

}  // namespace sinew
