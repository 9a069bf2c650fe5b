// Heat diffusion over a skin graph, for all bones at once.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "backend.hpp"
#include "skin_graph.hpp"

namespace sinew {

/// How much heat one bone gives one node, per unit of the node's area.
struct Source {
    std::uint32_t bone = 0;
    float heat = 0;
};

/// Solves (L + A H) W = A S, where L is the graph's Laplacian, A its areas, S holds each node's sources in ascending
/// order, and H their sums. Each row of W sums to 1. Every connected piece of the graph needs some heat.
std::unique_ptr<Solution> diffuse(Backend& backend, const SkinGraph& graph,
                                  const std::vector<std::vector<Source>>& sources, std::size_t bone_count);

}  // namespace sinew
