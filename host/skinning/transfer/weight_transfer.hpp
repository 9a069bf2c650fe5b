// Weight transfer between two aligned meshes.
#pragma once

#include "io/model.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

struct TransferredWeights {
    Weights weights;    ///< For each point of the new mesh.
    float matched = 0;  ///< The fraction of its welded points with a match on the old mesh.
};

/// Copies weights where position and normal agree, and inpaints the rest. `from` and `to` are made from the old mesh
/// and the new. Refuses a new mesh that is far from the old one.
TransferredWeights transfer_weights(Context& context, const SkinnedModel& old, const VoxelizedMesh& from,
                                    const Mesh& mesh, const VoxelizedMesh& to, int influences);

}  // namespace sinew
