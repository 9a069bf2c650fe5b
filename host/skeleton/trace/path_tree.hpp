// The ends of the paths that lead from one root through the solid's deepest parts.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/surface_arguments.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A voxel that lies farther from the root than all around it.
struct Extremity {
    std::uint32_t voxel;
    float prominence;  ///< In body lengths: how far back one must go to reach a farther extremity.
};

/// The extremities of at least this prominence, the farthest first. There is always one.
std::vector<Extremity> find_extremities(const Volume& volume, const PathTree& tree, float least_prominence);

}  // namespace sinew
