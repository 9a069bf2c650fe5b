// Outward orientation of a surface whose winding may be inconsistent.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/csr.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The triangles incident to each point.
using VertexTriangles = Csr<std::uint32_t>;
VertexTriangles vertex_triangles(std::size_t point_count, std::span<const Triangle> triangles);

/// For each triangle, 1 if it is wound anticlockwise as seen from outside, and -1 if not.
std::vector<std::int8_t> outward_signs(const Surface& surface, const Volume& volume);

}  // namespace sinew
