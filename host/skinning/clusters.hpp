// A dense surface's points, gathered into a few thousand groups.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/bones.hpp"
#include "surface/surface.hpp"

namespace sinew {

struct Clusters {
    std::vector<std::uint32_t> seeds;       ///< For each cluster, the point that stands for it.
    std::vector<std::uint32_t> cluster_of;  ///< For each point.
};

/// About `wanted` clusters, grown along edges and so never across a gap; only specks far smaller than a cluster are
/// gathered by place. Clusters are smaller near a bone, where weights change faster. A surface that has not many more
/// points than that gets a cluster for each.
Clusters cluster_points(const Surface& surface, std::span<const Bone> bones, std::size_t wanted);

}  // namespace sinew
