#pragma once

#include "sinew/weights.hpp"
#include "skeleton/separation/limb_lines.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// A cut is too narrow for the voxels to see, so the binder may give a limb skin on the far side of it. This takes
/// such skin back, and gives the limb all of its own, wherever the surface shows it to be free. `weights` has a row for
/// each point of the mesh, on the joints of `skeleton`, which `lines` was made from.
void keep_limbs_apart(const Surface& surface, const Skeleton& skeleton, const LimbLines& lines, Weights& weights);

/// Likewise where a limb is still fused to the trunk or to another: its weights part at the crease, so that only the
/// triangles across it stretch. The skeleton is in the body's space, and `weights` are the surface's.
void part_fused_limbs(const VoxelizedMesh& body, const Skeleton& skeleton, Weights& weights);

}  // namespace sinew
