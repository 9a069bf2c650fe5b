// Merging the points and triangles that a mesh holds more than once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// The distinct points, in the order of their first use. `welded` gets each given point's place among them.
/// Points within about a millionth of the model's size are always merged, and points 1e-4 apart never are.
std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded);

/// The triangles on welded points, without those that have a corner twice or the same corners as an earlier one.
std::vector<Triangle> distinct_triangles(std::span<const Triangle> triangles, std::span<const std::uint32_t> welded);

}  // namespace sinew
