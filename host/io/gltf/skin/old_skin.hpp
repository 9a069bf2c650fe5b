// Taking a model's old skeleton out, with whatever depends on it.
#pragma once

#include <string>
#include <vector>

#include "io/gltf/scene/scene.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

/// Marks the nodes that exist only for the old skins: joints, the nodes between them, their tip markers, and
/// armature nodes that hold nothing else. A node with a mesh, a camera or a light is never marked.
std::vector<bool> old_bones(const Scene& scene);

/// Removes the skins and the skin attributes, but no node and no clip.
void remove_old_skins(const Scene& scene, Json& json, std::vector<std::string>& dropped);

/// The name that the node has as a joint. It is never empty.
std::string node_name(const Json& json, int node);

/// The joint at this position that has this name, perhaps with a suffix that made it unique; or -1.
int same_joint(const Skeleton& skeleton, const std::string& name, Vec3 position);

}  // namespace sinew
