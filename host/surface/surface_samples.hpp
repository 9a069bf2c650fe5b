// Uniform surface samples, which describe a shape independently of its tessellation.
#pragma once

#include <span>
#include <vector>

#include "kernels/surface_sample.hpp"

namespace sinew {

/// `count` samples of equal area, in triangle order. `area` is the triangles'.
std::vector<SurfaceSample> sample_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, float area,
                                          std::size_t count);

}  // namespace sinew
