// New vertices and triangles for an asset's primitives, with everything that the old vertices carried.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "io/asset.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// A blend of up to three vertices of a piece, counted from its `first_point`. Every attribute and morph target is
/// blended alike, except for skin data and whole numbers, which are those of the greatest coordinate.
struct NewVertex {
    std::array<std::uint32_t, 3> from{};
    std::array<float, 3> barycentric{1, 0, 0};  ///< They sum to 1.
    std::optional<std::uint32_t> uv_source;     ///< Takes this vertex's UVs and colours, in place of the blend's.
    std::optional<Vec3> normal;                 ///< In world space, in place of the blend's.
};

struct PieceEdit {
    std::size_t piece = 0;  ///< In `Mesh::pieces`.
    /// The vertex map. If it is empty, the piece keeps its vertices and its triangles.
    std::vector<NewVertex> vertices;
    std::vector<Triangle> triangles;  ///< Into `vertices`, and wound as in the flattened mesh. At least one.
    /// Empty, or for each vertex a map of world space, which takes its normal, tangent and morph offsets along.
    std::vector<Affine> moves;
};

/// The asset with its pieces changed, at most one edit to each. `mesh` is the asset flattened. Flattening the result
/// gives the same pieces in the same order. An edited instance gets a mesh of its own. Moves alone take the
/// followers along.
Asset with_geometry(Context& context, const Asset& asset, const Mesh& mesh, std::span<const PieceEdit> edits);

}  // namespace sinew
