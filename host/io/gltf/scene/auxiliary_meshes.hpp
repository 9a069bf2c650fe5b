// Meshes that are no part of the body's shape: collision meshes, hidden meshes and lower levels of detail.
#pragma once

#include "io/gltf/scene/scene.hpp"

namespace sinew {

/// Whether the node hides itself and those below it.
bool is_hidden(const Json& node);

/// Takes them out of `scene.placements`, and fills `scene.followers` and `scene.display_group`.
void separate_auxiliary_meshes(Scene& scene);

}  // namespace sinew
