// The working copy of a mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/context.hpp"
#include "core/mesh.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

/// Between the world and the body's own space, in which the longest side of the body's box is 1, the box is centred
/// near the origin, and the best mirror plane is x = 0. Which way y and z point in the creature is not known here.
struct BodyFrame {
    Vec3 origin;       ///< In the world.
    Quat orientation;  ///< Turns the body's axes to the world's.
    float length = 1;  ///< World units in one body length.

    [[nodiscard]] Vec3 to_world(Vec3 point) const;
    [[nodiscard]] Vec3 to_body(Vec3 point) const;
    [[nodiscard]] Skeleton to_world(Skeleton skeleton) const;
    [[nodiscard]] Skeleton to_body(Skeleton skeleton) const;
};

/// A connected piece of the surface.
struct Shell {
    float area = 0;
    Box box;
    std::uint32_t point_count = 0;
    bool stray = false;  ///< Debris: it is skinned, but has no say in the frame, the volume or the skeleton.
};

/// A mesh welded, cleaned and moved to its body's space.
struct Surface {
    BodyFrame frame;
    Box box;             ///< Of all but the stray shells.
    float area = 0;      ///< Likewise.
    float symmetry = 0;  ///< The share of the area whose mirror image in x = 0 lies on the surface, from 0 to 1.

    std::vector<Vec3> points;  ///< One for each group of coincident points. Some may be in no triangle.
    /// None is doubled or has a corner twice. Their winding is as it came, and not to be trusted.
    std::vector<Triangle> triangles;
    std::uint32_t body_triangles = 0;  ///< The triangles of stray shells come after this many.

    std::vector<Shell> shells;
    std::vector<std::uint32_t> shell_of;  ///< For each of `points`.
    std::vector<std::uint32_t> welded;    ///< For each point of the mesh, its place in `points`.
    std::size_t left_out = 0;             ///< Triangles of the mesh that `weld_part` did not take.
};

/// Whether a body is symmetric enough for its rig to be mirrored.
inline bool is_symmetric(const Surface& surface) {
    return surface.symmetry > 0.8F;
}

Surface weld(Context& context, const Mesh& mesh);

/// Of the triangles that have a chosen corner, or of all if `chosen` is empty. One stray point stands for all the
/// mesh's other points.
Surface weld_part(Context& context, const Mesh& mesh, const std::vector<bool>& chosen);

}  // namespace sinew
