// The weight network, one entry at a time.
#pragma once

#include <span>
#include <vector>

#include "kernels/features/weight_network.hpp"

namespace sinew {

struct PlainDevice {
    template <typename Step>
    static void each(std::size_t count, const Step& step) {
        for (std::size_t item = 0; item < count; ++item) step(item);
    }
    static void multiply(const network::Product& product) { each(product.rows * product.columns, product); }
};

inline std::vector<float> plain_scores(std::span<const float> network, std::span<const float> rows) {
    const std::size_t nodes = rows.size() / features::node_features;
    std::vector<float> scratch(nodes * features::node_scratch), scores(nodes * features::node_scores);
    PlainDevice device;
    features::score_nodes(device, network.data(), rows.data(), {nodes, nodes * max_candidates}, scratch.data(),
                          scores.data());
    return scores;
}

}  // namespace sinew
