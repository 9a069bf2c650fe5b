// Heat diffusion over a skin graph, for all bones at once.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/arguments.hpp"
#include "kernels/csr.hpp"
#include "kernels/handles.hpp"
#include "skinning/skin_graph.hpp"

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

/// (L + K + H) W = S, where L is the graph's Laplacian, K that of the springs, S holds each node's sources in ascending
/// order, and H their sums. Each row of W sums to 1. Every connected component needs some heat.
LinearSystem diffusion_system(const SkinGraph& graph, const Csr<Source>& sources, std::span<const Spring> springs,
                              std::size_t bone_count);

}  // namespace sinew
