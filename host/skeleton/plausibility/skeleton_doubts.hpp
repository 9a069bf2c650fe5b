// Judging a skeleton before it has weights.
#pragma once

#include "rig/rig.hpp"
#include "skeleton/plausibility/doubts.hpp"
#include "skeleton/plausibility/prediction.hpp"
#include "skeleton/plausibility/stated.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// The rig is in the world.
Doubts skeleton_doubts(const VoxelizedMesh& body, const Prediction& prediction, const Rig& rig, Stated stated);

}  // namespace sinew
