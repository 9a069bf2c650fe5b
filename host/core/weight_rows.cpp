#include "core/weight_rows.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

void sort_by_weight(WeightRow& row) {
    std::ranges::sort(row, {}, [](JointWeight entry) { return std::pair(-entry.weight, entry.joint); });
}

}  // namespace

void add_weight(WeightRow& row, std::uint32_t joint, float weight) {
    if (weight == 0) return;
    auto entry = std::ranges::lower_bound(row, joint, {}, &JointWeight::joint);
    if (entry == row.end() || entry->joint != joint) entry = row.insert(entry, {joint, 0});
    entry->weight += weight;
}

void add_row(WeightRow& row, const WeightRow& other, float factor) {
    for (const auto& [joint, weight] : other) add_weight(row, joint, weight * factor);
}

void add_row(WeightRow& row, const Weights& weights, std::size_t vertex, float factor) {
    for (std::size_t slot = vertex * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
        add_weight(row, weights.joints[slot], weights.values[slot] * factor);
    }
}

float total_weight(const WeightRow& row) {
    float sum = 0;
    for (const JointWeight& entry : row) sum += entry.weight;
    return sum;
}

void normalise_row(WeightRow& row, float total) {
    const float sum = total_weight(row);
    if (sum == 0) return;
    for (JointWeight& entry : row) entry.weight = entry.weight / sum * total;
}

WeightRow interpolate_rows(std::span<const WeightRow> rows, Triangle triangle, Vec3 barycentric) {
    constexpr float min_coordinate = 1e-4F;  // Smaller ones are rounding error, and would add spurious influences.
    WeightRow row;
    if (barycentric.x >= min_coordinate) add_row(row, rows[triangle.a], barycentric.x);
    if (barycentric.y >= min_coordinate) add_row(row, rows[triangle.b], barycentric.y);
    if (barycentric.z >= min_coordinate) add_row(row, rows[triangle.c], barycentric.z);
    normalise_row(row);
    return row;
}

float row_distance(const WeightRow& a, const WeightRow& b) {
    float sum = 0;
    for (std::size_t i = 0, k = 0; i < a.size() || k < b.size();) {
        const bool in_a = i < a.size() && (k == b.size() || a[i].joint <= b[k].joint);
        const bool in_b = k < b.size() && (i == a.size() || b[k].joint <= a[i].joint);
        sum += std::abs((in_a ? a[i++].weight : 0) - (in_b ? b[k++].weight : 0));
    }
    return sum;
}

void limit_influences(WeightRow& row, std::size_t count) {
    std::erase_if(row, [](JointWeight entry) { return !(entry.weight > 0); });
    if (row.size() <= count) return;
    sort_by_weight(row);
    const float dropped = row[count].weight;
    // If the largest weights all tie with the dropped one, fading would leave nothing, so they are kept as they are.
    const bool tied = row[0].weight == dropped;
    row.resize(count);
    if (!tied) {
        std::erase_if(row, [&](JointWeight entry) { return entry.weight == dropped; });
        for (JointWeight& entry : row) {
            const float ratio = dropped / entry.weight, squared = ratio * ratio;
            entry.weight *= 1 - squared * squared * squared * squared;
        }
    }
    std::ranges::sort(row, {}, &JointWeight::joint);
}

Weights zero_weights(std::size_t vertices, int influences) {
    return {influences, std::vector<std::uint16_t>(vertices * influences), std::vector<float>(vertices * influences)};
}

WeightRow unpack_row(const Weights& weights, std::size_t vertex) {
    WeightRow row;
    row.reserve(weights.influences);
    add_row(row, weights, vertex);
    return row;
}

WeightRows unpack_rows(const Weights& weights) {
    WeightRows rows(weights.values.size() / weights.influences);
    for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) add_row(rows[vertex], weights, vertex);
    return rows;
}

void write_row(WeightRow row, Weights& weights, std::size_t vertex) {
    sort_by_weight(row);
    const std::size_t width = weights.influences;
    for (std::size_t k = 0; k < width; ++k) {
        const JointWeight entry = k < row.size() && row[k].weight > 0 ? row[k] : JointWeight{};
        weights.joints[vertex * width + k] = static_cast<std::uint16_t>(entry.joint);
        weights.values[vertex * width + k] = entry.weight;
    }
}

void pack_row(WeightRow row, Weights& weights, std::size_t vertex) {
    const float negligible = 1e-6F * total_weight(row);  // What subtracting a whole weight leaves by rounding.
    std::erase_if(row, [&](JointWeight entry) { return entry.weight <= negligible; });
    limit_influences(row, weights.influences);
    sort_by_weight(row);  // Sum in the stored order, so that the result does not depend on how joints are numbered.
    normalise_row(row);
    if (!row.empty()) write_row(std::move(row), weights, vertex);
}

Weights pack_rows(std::span<const WeightRow> rows, int influences) {
    Weights weights = zero_weights(rows.size(), influences);
    for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) pack_row(rows[vertex], weights, vertex);
    return weights;
}

Weights gather_rows(const Weights& weights, std::span<const std::uint32_t> vertices) {
    const std::size_t width = weights.influences;
    Weights rows = zero_weights(vertices.size(), weights.influences);
    parallel_each(vertices.size(), 16'384, [&](std::size_t k) {
        for (std::size_t slot = 0; slot < width; ++slot) {
            rows.joints[k * width + slot] = weights.joints[vertices[k] * width + slot];
            rows.values[k * width + slot] = weights.values[vertices[k] * width + slot];
        }
    });
    return rows;
}

}  // namespace sinew
