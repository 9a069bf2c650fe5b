// Bridges of skin between parts that should move apart, as in a generated mesh whose arms have grown onto its torso.
#pragma once

#include <cstdint>
#include <vector>

#include "core/mesh.hpp"
#include "io/gltf/scene/geometry_edit.hpp"
#include "skeleton/equipment/held_things.hpp"
#include "skeleton/separation/limb_lines.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// Where a seam crosses an edge of the surface.
struct SeamPoint {
    std::uint32_t inner = 0, outer = 0;  ///< The edge's ends: on the limb, and off it.
    float share = 0;                     ///< Of the way from `inner` to `outer`.
};

/// The crease round one bridge. Seen from outside, the limb is on its left.
struct Fusion {
    int limb = 0;                 ///< In `LimbLines::limbs`.
    int other = -1;               ///< Likewise, or -1 for the trunk.
    std::vector<SeamPoint> seam;  ///< Each shares a triangle with the next, and none with another fusion's.
    bool closed = false;          ///< If not, the bridge runs on into the armpit or crotch, between the seam's ends.
    Vec3 centre;
    float length = 0;  ///< Along the limb.
};

std::vector<Fusion> find_fusions(const Surface& surface, const Volume& volume, const LimbLines& lines);

/// The creases where held things are fused to anything but the arm that holds them. They share no triangle with
/// `others`.
std::vector<Fusion> find_held_fusions(const VoxelizedMesh& body, const Skeleton& skeleton, const LimbLines& lines,
                                      std::span<const HeldThing> things, const std::vector<Fusion>& others);

/// Cuts along each seam, leaving a narrow gap, and closes both sides. Every old vertex stays, in its place.
std::vector<PieceEdit> cut_fusions(const Mesh& mesh, const Surface& surface, const std::vector<Fusion>& fusions);

}  // namespace sinew
