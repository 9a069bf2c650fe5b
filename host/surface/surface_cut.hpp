// Two-way segmentation of a surface by a minimum cut that prefers creases.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// In body lengths.
struct OrientedSurface {
    std::span<const Vec3> points;
    std::span<const Vec3> normals;  ///< Outward unit vectors.
    std::span<const Triangle> triangles;
};

/// The affinity of a point that cannot be in the part.
inline constexpr float excluded = -1e6F;

/// Marks the part whose sum of area times `affinity`, less the cost of its boundary, is greatest. An affinity of 1 is
/// clear evidence for the part, and -1 against it.
std::vector<bool> cut_surface(const OrientedSurface& surface, std::span<const float> affinity);

/// An edge that leaves a part, once for each of its triangles.
struct BoundaryEdge {
    std::uint32_t inner = 0, outer = 0;
    float length = 0;  ///< Of the boundary there. It counts for less in a crease.
};

/// A connected component of the marked points.
struct SurfacePart {
    std::vector<std::uint32_t> points;
    std::vector<Triangle> triangles;  ///< Those with a corner in it.
    std::vector<BoundaryEdge> boundary;
};

std::vector<SurfacePart> connected_parts(const OrientedSurface& surface, const std::vector<bool>& marked);

}  // namespace sinew
