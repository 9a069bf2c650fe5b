#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kernels/vec_math.hpp"

namespace sinew {

/// One instance of a glTF primitive: a range of the mesh's points and a range of its triangles.
struct Piece {
    int node = -1, primitive = -1;  ///< In the glTF document.
    std::string node_name, mesh_name, material_name;
    std::uint32_t first_point = 0, point_count = 0;
    std::uint32_t first_triangle = 0, triangle_count = 0;
};

/// An asset's geometry in the rest pose, in world space and unwelded: each piece has every vertex of its primitive, in
/// stored order, used or not. Point and line primitives are pieces without triangles.
struct Mesh {
    std::vector<Vec3> points;  ///< All finite.
    std::vector<Triangle> triangles;
    std::vector<Piece> pieces;

    [[nodiscard]] std::span<const Vec3> points_of(const Piece& piece) const {
        return std::span(points).subspan(piece.first_point, piece.point_count);
    }
    [[nodiscard]] std::span<const Triangle> triangles_of(const Piece& piece) const {
        return std::span(triangles).subspan(piece.first_triangle, piece.triangle_count);
    }
};

/// The triangle's normal, with a length of twice its area.
inline Vec3 area_normal(std::span<const Vec3> points, Triangle triangle) {
    return cross(points[triangle.b] - points[triangle.a], points[triangle.c] - points[triangle.a]);
}

}  // namespace sinew
