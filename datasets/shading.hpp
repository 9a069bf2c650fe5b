// What a point of the skin takes from the shapes around it.
#pragma once

#include <span>

#include "datasets/field.hpp"
#include "sinew/weights.hpp"

namespace sinew::datasets {

inline constexpr int known_influences = 4;

/// Edges between colours are blurred over about `spacing`, so that they do not show the mesh's steps.
Vec3 colour_at(std::span<const Shape> shapes, Vec3 point, float spacing);

/// Fills one row of `weights`.
void compute_point_weights(std::span<const Shape> shapes, Vec3 point, Weights& weights, std::size_t row);

}  // namespace sinew::datasets
