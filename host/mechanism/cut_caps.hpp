// Cap faces that close a planar cut.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/mesh.hpp"

namespace sinew::mechanism {

/// Triangulates the closed loops among `edges`, whose `points` are coplanar. A loop inside another with the opposite
/// winding is a hole. Triangles follow the winding of the outer loops. Coincident points count as one.
std::vector<Triangle> cap_loops(std::span<const Vec3> points,
                                std::span<const std::pair<std::uint32_t, std::uint32_t>> edges, Vec3 normal);

}  // namespace sinew::mechanism
