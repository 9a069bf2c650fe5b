// How each point of a dense surface is interpolated from a graph's nodes.
#pragma once

#include <span>
#include <vector>

#include "kernels/arguments.hpp"
#include "skinning/skin_graph.hpp"

namespace sinew {

/// For each point, its barycentric coordinates in a triangle at its node, or failing that on one of its links.
std::vector<Blend> node_blends(const SkinGraph& graph, std::span<const Vec3> points,
                               std::span<const std::uint32_t> node_of);

}  // namespace sinew
