// Weight transfer between two aligned meshes.
#pragma once

#include "core/weight_rows.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A mesh, and what `weld` and `voxelize` made of it.
struct PreparedMesh {
    const Mesh& mesh;
    const Surface& surface;
    const Volume& volume;
};

struct TransferredWeights {
    Weights weights;    ///< For each point of the new mesh.
    float matched = 0;  ///< The fraction of its welded points with a match on the old mesh.
};

/// Copies weights where position and normal agree, and inpaints the rest. `weights` has a row for each point of the old
/// mesh. Refuses a new mesh that is far from the old one.
TransferredWeights transfer_weights(Context& context, const PreparedMesh& from, const Weights& weights,
                                    const PreparedMesh& to, int influences);

}  // namespace sinew
