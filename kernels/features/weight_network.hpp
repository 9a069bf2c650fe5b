// The network that turns the features of a node's candidates into heats. tools/train/weight_network.py trains the same
// layers. Every sum has one order, so all backends give the same bits.
//
// Each candidate passes through two rectified layers. The second also sees the mean of the first over the node's
// candidates, weighted by their votes, so that a bone is judged against its rivals. The scores are linear in the second
// layer and in the features themselves.
#pragma once

#include "kernels/features/feature_list.hpp"
#include "kernels/features/scene.hpp"
#include "kernels/features/series.hpp"
#include "kernels/network/layers.hpp"

namespace sinew::features {

inline constexpr std::size_t hidden_width = 32;

enum Score : std::uint8_t {
    score_choice,  ///< A softmax of these divides the node among its candidates.
    score_heat,    ///< The logarithm of the heat for each `typical_radius` squared of area.
    score_rigid,   ///< From a threshold of 0.5 at −∞, to 1.1 at +∞.
    score_count
};

/// Offsets in the network's values. A layer is inputs × outputs and then its biases, except that the context has no
/// bias, and each score has a row: the features' weights, the second layer's, and its bias.
inline constexpr std::size_t second_layer = (feature_count + 1) * hidden_width,
                             context_layer = second_layer + (hidden_width + 1) * hidden_width,
                             score_layer = context_layer + hidden_width * hidden_width,
                             score_row = feature_count + hidden_width + 1,
                             network_size = score_layer + score_count * score_row;

/// On the CPU, the rows and the nodes of `score_nodes` are multiples of this, which is the height of its products.
inline constexpr std::size_t product_height = 6;

/// The most floats that one node needs.
inline constexpr std::size_t node_features = max_candidates * feature_count, node_scores = max_candidates * score_count,
                             node_scratch = (2 * max_candidates + 2) * hidden_width;

/// Sums are taken in this many interleaved runs, which a processor can keep in vectors.
inline constexpr std::size_t runs = 8;
static_assert(feature_count % runs == 0 && hidden_width % runs == 0);

/// Which rows are each node's. Most nodes have fewer than `max_candidates`, so the CPU packs them. A GPU does not, and
/// the rows of zeros that fill a node up change nothing.
struct NodeRows {
    std::size_t nodes = 0, rows = 0;
    const std::uint32_t* starts = nullptr;  ///< For each node and one more. Null if each has `max_candidates`.

    [[nodiscard]] SINEW_HD std::size_t start(std::size_t node) const {
        return starts != nullptr ? starts[node] : node * max_candidates;
    }
};

/// An item is a node.
struct PoolCandidates {
    NodeRows layout;
    const float *features, *hidden;
    float* pooled;

    SINEW_HD void operator()(std::size_t node) const {
        float sums[hidden_width] = {};
        for (std::size_t row = layout.start(node); row < layout.start(node + 1); ++row) {
            const float vote = features[row * feature_count + feature_vote];
            for (std::size_t k = 0; k < hidden_width; ++k) sums[k] += vote * hidden[row * hidden_width + k];
        }
        memcpy(pooled + node * hidden_width, sums, sizeof sums);
    }
};

/// An item is a node.
struct ScoreCandidates {
    NodeRows layout;
    const float *weights, *features, *hidden, *context;
    float* scores;

    SINEW_HD void operator()(std::size_t node) const {
        for (std::size_t row = layout.start(node); row < layout.start(node + 1); ++row) {
            float second[hidden_width];
            for (std::size_t k = 0; k < hidden_width; ++k) {
                const float sum = hidden[row * hidden_width + k] + context[node * hidden_width + k];
                second[k] = sum > 0 ? sum : 0;
            }
            for (std::size_t score = 0; score < score_count; ++score)
                scores[row * score_count + score] = score_of(weights + score * score_row, row, second);
        }
    }

    [[nodiscard]] SINEW_HD float score_of(const float* factors, std::size_t row, const float* second) const {
        const float* inputs = features + row * feature_count;
        float sums[runs] = {}, total = factors[score_row - 1];
        for (std::size_t first = 0; first < feature_count; first += runs) {
            for (std::size_t k = 0; k < runs; ++k) sums[k] += factors[first + k] * inputs[first + k];
        }
        for (std::size_t first = 0; first < hidden_width; first += runs) {
            for (std::size_t k = 0; k < runs; ++k) sums[k] += factors[feature_count + first + k] * second[first + k];
        }
        for (const float sum : sums) total += sum;
        return total;
    }
};

/// Turns rows × `feature_count` into rows × `score_count`, with `node_scratch` floats for each node. The device is as
/// for `network::forward`.
template <typename Device>
void score_nodes(Device& device, const float* values, const float* features, const NodeRows& layout, float* scratch,
                 float* scores) {
    constexpr std::size_t width = hidden_width;
    const std::size_t nodes = layout.nodes, rows = layout.rows;
    float *first = scratch, *second = first + rows * width, *pooled = second + rows * width;
    float* context = pooled + nodes * width;
    const auto dense = [&](const float* from, std::size_t count, std::size_t inputs, std::size_t layer, float* to) {
        const float* biases = layer == context_layer ? nullptr : values + layer + inputs * width;
        device.multiply(network::Product{
            {from, inputs}, {values + layer, width}, {biases, 0}, {to, width}, count, inputs, width, layer == 0});
    };
    dense(features, rows, feature_count, 0, first);
    device.each(nodes, PoolCandidates{layout, features, first, pooled});
    dense(first, rows, width, second_layer, second);
    dense(pooled, nodes, width, context_layer, context);
    device.each(nodes, ScoreCandidates{layout, values + score_layer, features, second, context, scores});
}

/// Completes a node's sources from its scores.
SINEW_HD inline void set_heats(const Scene& scene, std::size_t node, const float* scores) {
    NodeSources& sources = scene.sources[node];
    float best = scores[score_choice], sum = 0;
    for (std::size_t k = 1; k < sources.count; ++k) best = bounded(scores[k * score_count + score_choice], best, 1e9F);
    for (std::size_t k = 0; k < sources.count; ++k)
        sum += sources.heats[k] = exponential((scores[k * score_count + score_choice] - best) / scene.blend);
    // Diffusion makes a blend as wide as 1 / √heat.
    const float radius = typical_radius * scene.blend, area = scene.areas[node] / (radius * radius);
    for (std::size_t k = 0; k < sources.count; ++k) {
        const float share = sources.heats[k] / sum, rigid = scores[k * score_count + score_rigid];
        sources.heats[k] = share * area * exponential(scores[k * score_count + score_heat]);
        sources.rigid_threshold += share * (0.8F + 0.3F * rigid / (1 + fabsf(rigid)));
    }
}

}  // namespace sinew::features
