// A transformer over patches of a surface. tools/train/network.py defines and trains the same layers.
#pragma once

#include <array>
#include <vector>

#include "kernels/surface_arguments.hpp"

namespace sinew {

/// A dense layer: `inputs` × `outputs` weights at `offset` in its network's values, and then `outputs` biases.
struct DenseLayer {
    std::size_t inputs = 0, outputs = 0, offset = 0;
};

struct PointNetwork {
    static constexpr std::size_t tokens = 96, neighbours = 12, point_features = 9;
    static constexpr std::size_t patch_width = 64, width = 96, heads = 3;
    /// Every layer's outputs are padded with zeros to a multiple of this.
    static constexpr std::size_t column_tile = 32;

    /// Three that embed the patches, four for each block, and three that make the outputs.
    std::vector<DenseLayer> layers;
    std::vector<float> values;

    /// The floats of a token's result: its own outputs, and then its term in the mean that describes the whole.
    [[nodiscard]] std::size_t own_outputs() const { return layers[layers.size() - 3].outputs; }
    [[nodiscard]] std::size_t outputs() const { return own_outputs() + layers.back().outputs; }
};

/// One input of the network, in a box of ±1.
struct SurfacePatches {
    std::array<float, PointNetwork::tokens * 3> centres;
    /// For each neighbour of each token: its scaled offset, and the six products of its normal's components.
    std::array<float, PointNetwork::tokens * PointNetwork::neighbours * PointNetwork::point_features> features;
};

/// One look at a surface.
struct NetworkView {
    Affine to_view;          ///< A rotation or a reflection, which may also stretch a little.
    std::uint32_t seed = 0;  ///< Chooses among its samples.
};

/// For each view in turn.
struct Inference {
    std::vector<float> outputs;  ///< tokens × `PointNetwork::outputs()`
    std::vector<Vec3> centres;   ///< Of the tokens, in the network's box of ±1.
    std::vector<Extent> boxes;   ///< What was scaled and centred to fit that box, in the view's space.
};

}  // namespace sinew
