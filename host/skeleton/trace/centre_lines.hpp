// The lines that run down the middle of a solid, from its core to each extremity.
#pragma once

#include <cstdint>
#include <vector>

#include "skeleton/trace/path.hpp"
#include "surface/volume.hpp"

namespace sinew {

struct CentreLine {
    Path path;        ///< All the way from the root to the tip. Up to `fork` it is a copy of its parent's.
    int parent = -1;  ///< An earlier line, or -1 for the first.
    float fork = 0;   ///< The arc length at which it leaves its parent.
};

/// The deep voxel near the middle of the body from which its lines are best traced.
std::uint32_t core_voxel(const Volume& volume, bool symmetric);

/// A tree of lines from `root`, the longest first, to everything that stands out. There is always one.
std::vector<CentreLine> trace_centre_lines(Backend& backend, const Volume& volume, std::uint32_t root);

}  // namespace sinew
