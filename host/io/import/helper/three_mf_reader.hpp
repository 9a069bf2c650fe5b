#pragma once

#include <string>
#include <vector>

#include "io/gltf/document.hpp"

namespace sinew {

/// The build of a 3MF file, with the materials and production extensions. Its transforms, its unit and the rotation
/// from +Z up to +Y up are applied to the vertices, since a glTF node cannot hold shear.
Document read_three_mf(const Bytes& file, std::vector<std::string>& warnings);

}  // namespace sinew
