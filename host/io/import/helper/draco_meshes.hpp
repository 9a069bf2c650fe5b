#pragma once

#include "io/gltf/document.hpp"

namespace sinew {

/// Replaces KHR_draco_mesh_compression data by plain accessors, of the types that the document declares.
void decode_draco_meshes(Document& document);

}  // namespace sinew
