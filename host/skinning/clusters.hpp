// Vertex clustering of a dense surface.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/bones.hpp"
#include "surface/surface.hpp"

namespace sinew {

struct Clusters {
    std::vector<std::uint32_t> seeds;       ///< For each cluster, its representative point.
    std::vector<std::uint32_t> cluster_of;  ///< For each point.
};

/// About `wanted` clusters, grown along edges so that none crosses a gap; only shells much smaller than a cluster are
/// grouped by position. Clusters are smaller near a bone, where weights vary faster. A surface with at most twice
/// `wanted` points gets one cluster per point.
Clusters cluster_points(const Surface& surface, std::span<const Bone> bones, std::size_t wanted);

}  // namespace sinew
