// The welded, normalised copy of a mesh on which all stages work.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/box.hpp"
#include "core/context.hpp"
#include "core/mesh.hpp"
#include "kernels/surface_sample.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

/// The transform between world space and body space, in which the body's box has a longest side of 1 and is centred
/// near the origin, and the best mirror plane is x = 0. It does not say which of y and z is up or forward.
struct BodyFrame {
    Vec3 origin;       ///< In the world.
    Quat orientation;  ///< Rotates body axes to world axes.
    float length = 1;  ///< World units in one body length.

    [[nodiscard]] Vec3 to_world(Vec3 point) const;
    [[nodiscard]] Vec3 to_body(Vec3 point) const;
    [[nodiscard]] Skeleton to_world(Skeleton skeleton) const;
    [[nodiscard]] Skeleton to_body(Skeleton skeleton) const;
};

/// A connected component of the surface.
struct Shell {
    float area = 0;
    Box box;
    std::uint32_t point_count = 0;
    bool stray = false;  ///< Debris: it is skinned, but does not affect the frame, the volume or the skeleton.
};

/// What a backend keeps of a surface. Use it through `staged_surface`.
struct SurfaceStaging {
    std::shared_ptr<const StagedMesh> mesh;
    const Backend* backend = nullptr;
    std::span<const Vec3> points;  ///< The array that it stands for.
};

/// A mesh welded, cleaned and transformed to body space.
struct Surface {
    BodyFrame frame;
    Box box;             ///< Excluding stray shells.
    float area = 0;      ///< Likewise.
    float symmetry = 0;  ///< The fraction of the area whose mirror image in x = 0 lies on the surface, from 0 to 1.

    std::vector<Vec3> points;  ///< One for each group of coincident points. Some may be in no triangle.
    /// No duplicate or degenerate triangles. The winding is the input's, and may be inconsistent.
    std::vector<Triangle> triangles;
    std::uint32_t body_triangles = 0;  ///< The triangles of stray shells come after this many.

    std::vector<Shell> shells;
    std::vector<std::uint32_t> shell_of;  ///< For each of `points`.
    std::vector<std::uint32_t> welded;    ///< For each point of the mesh, its index in `points`.
    std::size_t left_out = 0;             ///< Triangles of the mesh that `weld_part` did not take.

    std::vector<SurfaceSample> samples;  ///< Of equal area, over the shells that are not stray.
    SurfaceStaging staging;
};

/// Whether a body is symmetric enough for its rig to be mirrored.
inline bool is_symmetric(const Surface& surface) {
    return surface.symmetry > 0.8F;
}

Surface weld(Context& context, const Mesh& mesh);

/// Welds the triangles that have a chosen corner, or all if `chosen` is empty. The mesh's other points all map to one
/// stray point.
Surface weld_part(Context& context, const Mesh& mesh, const std::vector<bool>& chosen);

}  // namespace sinew
