#pragma once

#include "io/import/helper/conversion.hpp"
#include "io/import/helper/fbx/scene.hpp"

namespace sinew::fbx {

/// Fills the document. Its meshes and materials come from Assimp's reading of `meshes_for_assimp`.
void convert_scene(Conversion& conversion, const File& file, const NodeTree& tree);

/// Gives the nodes, which the document must have, their meshes and skins.
void convert_meshes(Conversion& conversion, const NodeTree& tree);

}  // namespace sinew::fbx
