// A creature taken through every stage in memory, on a given backend.
#pragma once

#include <string>

#include "core/mesh.hpp"
#include "kernels/backend.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

struct WholeRig {
    std::vector<Vec3> points;
    Skeleton skeleton;
    Weights weights;
};

/// `resolution` is as for `voxelize`.
WholeRig whole_rig(Backend& backend, const Mesh& mesh, int resolution, const std::string& method = "auto");

}  // namespace sinew
