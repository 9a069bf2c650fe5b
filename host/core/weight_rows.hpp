// Editable per-vertex weights with any number of influences, and their conversion to and from packed `Weights`.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct JointWeight {
    std::uint32_t joint = 0;
    float weight = 0;
};

/// One vertex's weights, by ascending joint.
using WeightRow = std::vector<JointWeight>;
using WeightRows = std::vector<WeightRow>;

/// Adds to the joint's weight. A weight of zero makes no entry.
void add_weight(WeightRow& row, std::uint32_t joint, float weight);

/// Adds `factor` times `other`, or times the weights of `vertex`.
void add_row(WeightRow& row, const WeightRow& other, float factor = 1);
void add_row(WeightRow& row, const Weights& weights, std::size_t vertex, float factor = 1);

float total_weight(const WeightRow& row);

/// Scales the weights so that they sum to `total`. A row with no weight is unchanged.
void normalise_row(WeightRow& row, float total = 1);

/// The normalised weights at a point of a triangle.
WeightRow interpolate_rows(std::span<const WeightRow> rows, Triangle triangle, Vec3 barycentric);

/// The L1 distance, from 0 to 2.
float row_distance(const WeightRow& a, const WeightRow& b);

/// Keeps the `count` largest weights, without normalising. A weight fades to zero as it approaches the largest one that
/// is dropped, so the result is continuous across the mesh, and weights well above that one keep their proportions.
void limit_influences(WeightRow& row, std::size_t count);

Weights zero_weights(std::size_t vertices, int influences);

WeightRow unpack_row(const Weights& weights, std::size_t vertex);
WeightRows unpack_rows(const Weights& weights);

/// Writes the row exactly, largest weight first. It must fit in `weights.influences` slots.
void write_row(WeightRow row, Weights& weights, std::size_t vertex);

/// Limits the row to `weights.influences`, normalises it and writes it. A row with no weight leaves the vertex
/// unchanged.
void pack_row(WeightRow row, Weights& weights, std::size_t vertex);
Weights pack_rows(std::span<const WeightRow> rows, int influences);

/// The rows of `vertices`, in that order.
Weights gather_rows(const Weights& weights, std::span<const std::uint32_t> vertices);

}  // namespace sinew
