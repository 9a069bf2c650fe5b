#pragma once

#include <span>

#include "core/mesh.hpp"
#include "io/gltf/scene/scene.hpp"
#include "sinew/weights.hpp"

namespace sinew {

/// How one placement is to be skinned.
struct Skinning {
    int skin = -1;               ///< -1 leaves the placement as it is.
    std::span<const int> slots;  ///< Where in the skin each joint of the weights stands.
    bool baked = true;           ///< Whether the skin expects world space, and not the mesh as it is stored.
};

/// Puts the placements of `scene` on skins in `document`, which began as a copy of the scene's. Since weights belong
/// to a mesh, each instance gets a mesh of its own, and each further GPU instance a new node, with no parent yet.
void skin_placements(const Scene& scene, std::span<const Skinning> skinnings, const Mesh& mesh, const Weights& weights,
                     Document& document);

}  // namespace sinew
