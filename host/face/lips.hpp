// Splitting lips that are one surface.
#pragma once

#include "face/head.hpp"
#include "io/gltf/scene/geometry_edit.hpp"

namespace sinew {

/// Edits that give the lower lip vertices of its own, where it shares them with the upper. They lie too near the old
/// ones to see, and too far to weld. Empty if the lips are apart, or if no edges run between them.
std::vector<PieceEdit> lip_parting(const Mesh& mesh, const VoxelizedMesh& body, const Affine& jaw);

}  // namespace sinew
