// The paths that lead from every voxel to one root by way of the solid's deepest parts.
#pragma once

#include <cstdint>
#include <vector>

#include "surface/volume.hpp"

namespace sinew {

struct PathTree {
    std::vector<std::uint32_t> toward_root;  ///< For each voxel; `no_voxel` for the root and what it cannot reach.
    std::vector<std::uint32_t> reach;        ///< The length of each voxel's path, in the costs of grid.hpp.
};

PathTree deepest_paths(const Volume& volume, std::uint32_t root);

/// A voxel that lies farther from the root than all around it.
struct Extremity {
    std::uint32_t voxel;
    float prominence;  ///< In body lengths: how far back one must go to reach a farther extremity.
};

/// The extremities of at least this prominence, the farthest first. There is always one.
std::vector<Extremity> find_extremities(const Volume& volume, const PathTree& tree, float least_prominence);

}  // namespace sinew
