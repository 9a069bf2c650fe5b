#pragma once

#include <span>

#include "sinew/geometry.hpp"

namespace sinew {

/// The points p for which dot(normal, p) = offset.
struct MirrorPlane {
    Vec3 normal{1, 0, 0};
    float offset = 0;
    float symmetry = 0;  ///< The fraction of the area whose reflection lies on the surface.
    Vec3 centroid;       ///< Of the surface.
};

/// The plane in which a surface of about unit size, and of this area, is most nearly its own mirror image.
MirrorPlane find_mirror_plane(std::span<const Vec3> points, std::span<const Triangle> triangles, float area);

}  // namespace sinew
