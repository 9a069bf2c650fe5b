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

/// On the CPU, `score_nodes` takes a multiple of this many, which is the height of its products.
inline constexpr std::size_t node_tile = 6;

inline constexpr std::size_t node_features = max_candidates * feature_count, node_scores = max_candidates * score_count,
                             node_scratch = (2 * max_candidates + 2) * hidden_width;

/// Sums are taken in this many interleaved runs, which a processor can keep in vectors.
inline constexpr std::size_t runs = 8;
static_assert(feature_count % runs == 0 && hidden_width % runs == 0);

/// An item is a node.
struct PoolCandidates {
    const float *features, *hidden;
    float* pooled;

    SINEW_HD void operator()(std::size_t node) const {
        const float* votes = features + node * node_features + feature_vote;
        const float* rows = hidden + node * max_candidates * hidden_width;
        for (std::size_t first = 0; first < hidden_width; first += runs) {
            float sums[runs] = {};
            for (std::size_t row = 0; row < max_candidates; ++row) {
                for (std::size_t k = 0; k < runs; ++k)
                    sums[k] += votes[row * feature_count] * rows[row * hidden_width + first + k];
            }
            for (std::size_t k = 0; k < runs; ++k) pooled[node * hidden_width + first + k] = sums[k];
        }
    }
};

/// An item is a candidate.
struct ScoreCandidate {
    const float *weights, *features, *hidden, *context;
    float* scores;

    SINEW_HD void operator()(std::size_t row) const {
        const float *inputs = features + row * feature_count, *own = hidden + row * hidden_width;
        const float* shared = context + row / max_candidates * hidden_width;
        for (std::size_t score = 0; score < score_count; ++score) {
            const float* factors = weights + score * score_row;
            float sums[runs] = {}, total = factors[score_row - 1];
            for (std::size_t first = 0; first < feature_count; first += runs) {
                for (std::size_t k = 0; k < runs; ++k) sums[k] += factors[first + k] * inputs[first + k];
            }
            for (std::size_t first = 0; first < hidden_width; first += runs) {
                for (std::size_t k = 0; k < runs; ++k) {
                    const float sum = own[first + k] + shared[first + k];
                    sums[k] += factors[feature_count + first + k] * (sum > 0 ? sum : 0);
                }
            }
            for (const float sum : sums) total += sum;
            scores[row * score_count + score] = total;
        }
    }
};

/// Turns `nodes` × `node_features` into `nodes` × `node_scores`, with `node_scratch` floats for each node. The device
/// is as for `network::forward`.
template <typename Device>
void score_nodes(Device& device, const float* values, const float* features, std::size_t nodes, float* scratch,
                 float* scores) {
    constexpr std::size_t width = hidden_width;
    const std::size_t rows = nodes * max_candidates;
    float *first = scratch, *second = first + rows * width, *pooled = second + rows * width;
    float* context = pooled + nodes * width;
    const auto dense = [&](const float* from, std::size_t count, std::size_t inputs, std::size_t layer, float* to) {
        const float* biases = layer == context_layer ? nullptr : values + layer + inputs * width;
        device.multiply(network::Product{
            {from, inputs}, {values + layer, width}, {biases, 0}, {to, width}, count, inputs, width, layer == 0});
    };
    dense(features, rows, feature_count, 0, first);
    device.each(nodes, PoolCandidates{features, first, pooled});
    dense(first, rows, width, second_layer, second);
    dense(pooled, nodes, width, context_layer, context);
    device.each(rows, ScoreCandidate{values + score_layer, features, second, context, scores});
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
