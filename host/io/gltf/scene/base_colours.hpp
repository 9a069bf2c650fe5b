// The colour that a surface is painted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/asset.hpp"

namespace sinew {

/// A point on a triangle of a flattened mesh.
struct MeshSurfacePoint {
    std::uint32_t triangle = 0;
    Vec3 barycentric;
};

/// The product of each spot's base colour factor, texture and vertex colour, in about sRGB from 0 to 1. A texture that
/// is missing or cannot be decoded counts as white.
std::vector<Vec3> base_colours(const Asset& asset, const Mesh& mesh, std::span<const MeshSurfacePoint> spots);

}  // namespace sinew
