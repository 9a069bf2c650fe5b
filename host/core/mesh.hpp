#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// One primitive, as one node shows it: a run of the mesh's points and a run of its triangles.
struct Piece {
    int node = -1, primitive = -1;  ///< In the glTF document.
    std::string node_name, mesh_name, material_name;
    std::uint32_t first_point = 0, point_count = 0;
    std::uint32_t first_triangle = 0, triangle_count = 0;
};

/// Everything that an asset's scene shows at rest, in world space. Nothing is welded: each piece has every vertex of
/// its primitive, in the stored order, whether or not a triangle uses it. Points and lines are pieces with no triangle.
struct Mesh {
    std::vector<Vec3> points;  ///< All finite.
    std::vector<Triangle> triangles;
    std::vector<Piece> pieces;
};

}  // namespace sinew
