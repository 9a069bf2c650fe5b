// Weights on the coarse graph where they are solved, and their upsampling to the surface.
#pragma once

#include <vector>

#include "skinning/bones.hpp"
#include "skinning/methods/methods.hpp"
#include "skinning/skin_graph.hpp"

namespace sinew {

/// `graph.blends` interpolates these to the surface's points, and `graph.positions` with `graph.triangles` is a mesh
/// that they can deform.
struct CoarseWeights {
    std::vector<Bone> bones;
    SkinGraph graph;
    std::vector<float> values;  ///< nodes × bones. Rows sum to 1, and have no influence limit yet.
};

/// The setting `nodes`, which every built-in method has.
MethodSetting nodes_setting(std::size_t preset);

/// The task's bones and graph, with all values 0.
CoarseWeights zero_coarse_weights(const BindingTask& task);

/// Subtracts `floor` from each value, clamps at 0 and normalises each row. A row that becomes all zero gets 1 at its
/// largest value.
void normalise_rows(std::span<float> values, std::size_t columns, float floor = 0);

}  // namespace sinew
