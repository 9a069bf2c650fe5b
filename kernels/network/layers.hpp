// The network's arithmetic and the order of its steps, for host and device. Every sum has one order and no library
// function but the square root is called, so all backends give the same bits.
#pragma once

#include "kernels/network/network.hpp"
#include "kernels/network/short_floats.hpp"

namespace sinew::network {

inline constexpr std::size_t tokens = PointNetwork::tokens, width = PointNetwork::width, heads = PointNetwork::heads;
inline constexpr std::size_t head_width = width / heads;

/// Floats a row at a time. With a stride of 0, one row stands for all.
template <typename Float>
struct Rows {
    Float* data = nullptr;
    std::size_t stride = 0;

    SINEW_HD Float* operator[](std::size_t row) const { return data + row * stride; }
};

/// `out` = `start` + `left` × `right`. `start` may be null, or `out` itself. An item is one entry of `out`.
struct Product {
    Rows<const float> left, right, start;
    Rows<float> out;
    std::size_t rows, inner, columns;
    bool rectified = false;
    bool short_factors = false;  ///< `left` and `right` hold short floats, so each step may be fused.
    bool short_result = false;

    [[nodiscard]] SINEW_HD float finished(float sum) const {
        return rectified && sum < 0 ? 0 : (short_result ? shortened(sum) : sum);
    }

    SINEW_HD void operator()(std::size_t item) const {
        const std::size_t row = item / columns, column = item % columns;
        float sum = start.data != nullptr ? start[row][column] : 0;
        for (std::size_t k = 0; k < inner; ++k) sum += left[row][k] * right[k][column];
        out[row][column] = finished(sum);
    }
};

// An item of each of the other steps is one row.

struct PoolNeighbours {
    Rows<const float> points;
    Rows<float> out;

    SINEW_HD void operator()(std::size_t token) const {
        constexpr float gain = 3.0F / PointNetwork::neighbours;
        for (std::size_t k = 0; k < PointNetwork::patch_width; ++k) {
            float sum = 0;
            for (std::size_t n = 0; n < PointNetwork::neighbours; ++n) {
                sum += points.data[(token * PointNetwork::neighbours + n) * PointNetwork::patch_width + k];
            }
            out[token][k] = sum * gain;
        }
    }
};

/// Turns each head's attention toward near tokens: strongly, a little, or not at all.
struct DistanceBias {
    const float* centres;
    float* out;  ///< heads × tokens × tokens

    SINEW_HD void operator()(std::size_t token) const {
        const float* here = centres + 3 * token;
        for (std::size_t other = 0; other < tokens; ++other) {
            const float* there = centres + 3 * other;
            const float gap = length({here[0] - there[0], here[1] - there[1], here[2] - there[2]});
            out[token * tokens + other] = -8 * gap;
            out[(tokens + token) * tokens + other] = -2.5F * gap;
            out[(2 * tokens + token) * tokens + other] = 0;
        }
    }
};

/// Combines a row of `Count` floats in eight interleaved runs, which a processor can keep in one vector.
template <std::size_t Count, typename Combine>
SINEW_HD inline float fold(const float* row, const Combine& combine) {
    float runs[8];
    for (std::size_t k = 0; k < 8; ++k) runs[k] = row[k];
    for (std::size_t first = 8; first < Count; first += 8) {
        for (std::size_t k = 0; k < 8; ++k) runs[k] = combine(runs[k], row[first + k]);
    }
    for (std::size_t k = 1; k < 8; ++k) runs[0] = combine(runs[0], runs[k]);
    return runs[0];
}
struct Sum {
    SINEW_HD float operator()(float a, float b) const { return a + b; }
};
struct Greater {
    SINEW_HD float operator()(float a, float b) const { return a > b ? a : b; }
};

/// To a root mean square of 1.
struct Normalise {
    const float* from;
    float* to;

    SINEW_HD void operator()(std::size_t token) const {
        const float* source = from + token * width;
        float* row = to + token * width;
        for (std::size_t k = 0; k < width; ++k) row[k] = source[k] * source[k];
        const float scale = 1 / sqrtf(fold<width>(row, Sum{}) / width + 1e-5F);
        for (std::size_t k = 0; k < width; ++k) row[k] = shortened(source[k] * scale);
    }
};

struct TransposeKeys {
    Rows<const float> keys;
    float* out;  ///< width × tokens

    SINEW_HD void operator()(std::size_t feature) const {
        const float scale = 1 / sqrtf(head_width);
        for (std::size_t token = 0; token < tokens; ++token)
            out[feature * tokens + token] = shortened(keys[token][feature] * scale);
    }
};

struct Softmax {
    float* scores;

    SINEW_HD void operator()(std::size_t index) const {
        float* row = scores + index * tokens;
        const float most = fold<tokens>(row, Greater{});
        // The floor keeps subnormal numbers, which are slow, out of the products that follow.
        for (std::size_t k = 0; k < tokens; ++k) row[k] = Greater{}(row[k] - most, -30);
        for (std::size_t k = 0; k < tokens; ++k) {
            // exp(x) is the 32nd power of exp(x / 32), whose series is short.
            const float x = row[k] / 32;
            float power = 1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)))));
            power *= power;
            power *= power;
            power *= power;
            power *= power;
            row[k] = power * power;
        }
        const float scale = 1 / fold<tokens>(row, Sum{});
        for (std::size_t k = 0; k < tokens; ++k) row[k] = shortened(row[k] * scale);
    }
};

/// The floats of scratch memory that `forward` needs.
inline constexpr std::size_t scratch_floats =
    tokens * (PointNetwork::neighbours * PointNetwork::patch_width + 2 * width + heads * tokens);

/// A `PointNetwork`, wherever its arrays live.
struct LayerList {
    const DenseLayer* layers;
    std::size_t count;
    const float* values;
};

/// Writes tokens × `PointNetwork::outputs()`. The pointers are in the device's memory.
/// `device.each(count, step)` calls `step` on every item, and `device.multiply(product)` does the same for a product.
template <typename Device>
SINEW_HD void forward(Device& device, const LayerList& list, const float* centres, const float* features,
                      float* scratch, float* out) {
    constexpr std::size_t patch = PointNetwork::patch_width, points = tokens * PointNetwork::neighbours;
    float *state = scratch, *normal = state + tokens * width, *bias = normal + tokens * width;
    // The points' features are spent before the blocks begin, so the blocks work in their place.
    float *wide = bias + heads * tokens * tokens, *keys = wide + 3 * tokens * width, *scores = keys + tokens * width;
    const DenseLayer *layer = list.layers, *const end = layer + list.count;
    const float* const values = list.values;
    const std::size_t own_outputs = end[-3].outputs, outputs = own_outputs + end[-1].outputs;
    // From the first block on, every factor is a short float.
    const auto dense = [&](const float* from, Rows<float> to, bool rectified, std::size_t rows = tokens) {
        const bool in_blocks = layer - list.layers >= 3;
        const DenseLayer& next = *layer++;
        const float* weights = values + next.offset;
        device.multiply({{from, next.inputs},
                         {weights, next.outputs},
                         {weights + next.inputs * next.outputs, 0},
                         to,
                         rows,
                         next.inputs,
                         next.outputs,
                         rectified,
                         in_blocks,
                         in_blocks});
    };
    const auto add_to_state = [&](const float* from) {  // These layers have no bias.
        const DenseLayer& next = *layer++;
        device.multiply({{from, next.inputs},
                         {values + next.offset, width},
                         {state, width},
                         {state, width},
                         tokens,
                         next.inputs,
                         width,
                         false,
                         true});
    };

    dense(features, {wide, patch}, true, points);
    device.each(tokens, PoolNeighbours{{wide, patch}, {bias, 2 * patch}});
    dense(centres, {bias + patch, 2 * patch}, true);
    dense(bias, {state, width}, false);
    device.each(tokens, DistanceBias{centres, bias});
    while (end - layer > 3) {
        device.each(tokens, Normalise{state, normal});
        dense(normal, {wide, 3 * width}, false);
        device.each(width, TransposeKeys{{wide + width, 3 * width}, keys});
        for (std::size_t head = 0; head < heads; ++head) {
            const std::size_t first = head * head_width;
            device.multiply({{wide + first, 3 * width},
                             {keys + first * tokens, tokens},
                             {bias + head * tokens * tokens, tokens},
                             {scores, tokens},
                             tokens,
                             head_width,
                             tokens,
                             false,
                             true});
            device.each(tokens, Softmax{scores});
            device.multiply({{scores, tokens},
                             {wide + 2 * width + first, 3 * width},
                             {},
                             {normal + first, width},
                             tokens,
                             tokens,
                             head_width,
                             false,
                             true,
                             true});
        }
        add_to_state(normal);
        device.each(tokens, Normalise{state, normal});
        dense(normal, {wide, 2 * width}, true);
        add_to_state(wide);
    }
    device.each(tokens, Normalise{state, normal});
    dense(normal, {out, outputs}, false);
    dense(normal, {wide, width}, true);
    dense(wide, {out + own_outputs, outputs}, false);
}

}  // namespace sinew::network
