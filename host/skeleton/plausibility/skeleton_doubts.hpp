// Judging a skeleton before it has weights.
#pragma once

#include "rig/rig.hpp"
#include "skeleton/plausibility/doubts.hpp"
#include "skeleton/plausibility/prediction.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// What a person has vouched for, which counts against the network's opinion.
struct Stated {
    bool plan = false, up = false, forward = false;
    bool joints = false;     ///< The limbs were placed by hand, so the network has no say at all.
    bool omissions = false;  ///< Limbs may have been left out on purpose.
};

/// The rig is in the world.
Doubts skeleton_doubts(const VoxelizedMesh& body, const Prediction& prediction, const Rig& rig, Stated stated);

}  // namespace sinew
