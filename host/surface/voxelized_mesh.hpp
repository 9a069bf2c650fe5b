// A mesh, ready for fitting and binding.
#pragma once

#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

struct VoxelizedMesh {
    Surface surface;
    Volume volume;
};

/// Of the chosen points alone, if there is a choice.
inline VoxelizedMesh weld_and_voxelize(Context& context, const Mesh& mesh, const std::vector<bool>& chosen = {}) {
    VoxelizedMesh body{context.stage("weld", [&] { return weld_part(context, mesh, chosen); })};
    body.volume = context.stage("voxelize", [&] { return voxelize(context, body.surface); });
    return body;
}

}  // namespace sinew
