// The lines that run down the middle of a solid, from its core to each extremity.
#pragma once

#include <cstdint>
#include <vector>

#include "path.hpp"
#include "volume.hpp"

namespace sinew {

struct CentreLine {
    Path path;             ///< All the way from the root to the tip. Up to `fork` it is a copy of its parent's.
    int parent = -1;       ///< An earlier line, or -1 for the first.
    float fork = 0;        ///< The arc length at which it leaves its parent.
    float prominence = 0;  ///< How far its end stands out from the rest of the body.
};

/// The deep voxel near the middle of the body from which its lines are best traced.
std::uint32_t core_voxel(const Volume& volume, bool symmetric);

/// A tree of lines from `root`, the longest first, to everything that stands out. There is always one.
std::vector<CentreLine> trace_centre_lines(const Volume& volume, std::uint32_t root);

/// The arc length up to which two lines run together.
float shared_length(const std::vector<CentreLine>& lines, int a, int b);

}  // namespace sinew
