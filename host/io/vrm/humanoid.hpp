// VRM's map from the bones of its humanoid to nodes.
#pragma once

#include "io/gltf/document.hpp"
#include "rig/naming/standard.hpp"

namespace sinew {

/// The humanoid's bones, by their names in VRM 1.0.
const std::vector<StandardBone>& vrm_bones();

/// 1 or 0 for a document with that version of VRM and its humanoid, and otherwise -1.
int vrm_version(const Json& json);

/// The node of each of `vrm_bones`, or -1, in VRM 0.x, VRM 1.0 or VRM Animation.
std::vector<int> humanoid_nodes(const Json& json);

/// Writes the humanoid of that version's extension. `nodes` is as `humanoid_nodes` gives it.
void set_humanoid_nodes(Json& json, int version, const std::vector<int>& nodes);

}  // namespace sinew
