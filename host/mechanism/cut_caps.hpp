// The faces that close a cut.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/mesh.hpp"

namespace sinew::machine {

/// Triangles that fill the closed loops among `edges`, which join `points` in a plane, and that leave a loop within
/// another open if it runs the other way. They are wound as the outer loops run. Points that coincide count as one.
std::vector<Triangle> cap_loops(std::span<const Vec3> points,
                                std::span<const std::pair<std::uint32_t, std::uint32_t>> edges, Vec3 normal);

}  // namespace sinew::machine
