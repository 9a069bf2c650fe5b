// Weights on the coarse level where they are solved, and their way up to the surface.
#pragma once

#include <vector>

#include "skinning/bones.hpp"
#include "skinning/methods/methods.hpp"
#include "skinning/skin_graph.hpp"

namespace sinew {

/// `Backend::strongest` with `graph.blends` carries these to the surface's points, and `graph.positions` with
/// `graph.triangles` is a mesh that they can pose.
struct CoarseWeights {
    std::vector<Bone> bones;
    SkinGraph graph;
    std::vector<float> values;  ///< nodes × bones. Each row sums to 1, and is not yet cut to its strongest.
};

/// The setting `nodes`, which every built-in method has.
MethodSetting nodes_setting(std::size_t preset);

/// The task's bones and graph, with all values 0.
CoarseWeights blank_weights(const BindingTask& task);

/// Takes `floor` from each value, stops at 0, and makes each row sum to 1. A row with nothing left goes to its
/// greatest.
void normalise_rows(std::span<float> values, std::size_t columns, float floor = 0);

/// Lets the task refine the weights, then blends and cuts them for each of the surface's points.
Weights carry_up(const BindingTask& task, CoarseWeights& coarse);

}  // namespace sinew
