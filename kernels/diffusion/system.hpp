// The equations of heat diffusion over a graph, for all bones at once, as the CPU assembles them.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/csr.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/link.hpp"

namespace sinew {

/// The heat that one bone gives one node, integrated over the node's area.
struct Source {
    std::uint32_t bone = 0;
    float heat = 0;
};

/// Couples a node's weights to those of a point on another shell.
struct Spring {
    std::uint32_t node = 0;
    Blend anchor;
    float stiffness = 0;
};

/// (L + K + H) W = S, where L is the Laplacian of the links, K that of the springs, S holds each node's sources, which
/// ascend by bone, and H their sums. Each row of W sums to 1. Every connected component needs some heat.
LinearSystem diffusion_system(const Csr<Link>& links, const Csr<Source>& sources, std::span<const Spring> springs,
                              std::size_t bone_count);

/// The same, of the sources and springs that act on each node.
LinearSystem diffusion_system(const Csr<Link>& links, std::span<const NodeSources> nodes, std::size_t bone_count);

}  // namespace sinew
