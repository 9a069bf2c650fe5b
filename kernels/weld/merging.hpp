// Merging coincident points and removing duplicate triangles, on the CPU, as `Backend::weld` does.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// The distinct points, in order of first occurrence. `welded` receives each input point's index among them. Points
/// within about 1e-6 of the model's size are always merged, and points 1e-4 apart never are.
std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded);

/// The triangles on welded points, without degenerate and duplicate ones.
std::vector<Triangle> distinct_triangles(std::span<const Triangle> triangles, std::span<const std::uint32_t> welded);

}  // namespace sinew
