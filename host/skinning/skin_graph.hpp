// The graph on which weights are solved: the surface's own points, or a coarsening of a dense surface.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/csr.hpp"
#include "kernels/link.hpp"
#include "skinning/bones.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

struct SkinGraph {
    std::vector<std::uint32_t> points;  ///< Each node is one of the surface's points.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;           ///< Outward unit vectors, or zero.
    std::vector<float> areas;            ///< Above zero.
    std::vector<std::uint32_t> shells;   ///< For each node, an index into the surface's `shells`.
    std::vector<std::uint32_t> voxels;   ///< For each node, the nearest.
    Csr<Link> links;                     ///< For each node, ascending. Symmetric.
    std::vector<Triangle> triangles;     ///< Over the nodes, anticlockwise from outside.
    std::vector<Blend> blends;           ///< For each of the surface's points, its interpolation from nodes.
    std::vector<std::uint32_t> mirrors;  ///< On a symmetric surface, each point's image in x = 0, or all ones.
    std::shared_ptr<const Upsampling> upsampling;  ///< The backend's copy of those two.
    std::shared_ptr<const StagedMesh> mesh;        ///< Its copy of the nodes, links and triangles, as it made them.

    [[nodiscard]] std::size_t size() const { return positions.size(); }
};

/// Enough for three rings of nodes along a finger's bone, and few enough to solve in milliseconds.
inline constexpr std::size_t default_node_count = 4500;

/// A surface of over twice `wanted` points gets about that many nodes, which lie closer together near a bone.
SkinGraph make_skin_graph(Backend& backend, const Surface& surface, const Volume& volume, std::span<const Bone> bones,
                          std::size_t wanted = default_node_count);

}  // namespace sinew
