#pragma once

#include <map>
#include <string>

#include "io/gltf/document.hpp"

namespace sinew {

/// The role of each node in the humanoid map of VRM 0.x, VRM 1.0 or VRM Animation. Empty if the document has none.
std::map<int, std::string> humanoid_roles(const Json& json);

}  // namespace sinew
