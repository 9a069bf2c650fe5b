// Taking a model's old skeleton out, with whatever depends on it.
#pragma once

#include <string>
#include <vector>

#include "io/gltf/placements.hpp"

namespace sinew {

/// Marks the nodes that exist only for the old skins: joints, the nodes between them, their tip markers, and
/// armature nodes that hold nothing else. A node with a mesh, a camera or a light is never marked.
std::vector<bool> old_bones(const Scene& scene);

/// Removes the skins, the skin attributes and the parts of extensions that describe `bones`, but no node and no clip.
void remove_old_skins(const Scene& scene, const std::vector<bool>& bones, Json& json,
                      std::vector<std::string>& dropped);

}  // namespace sinew
