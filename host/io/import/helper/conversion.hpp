// From Assimp's scene to a glTF document.
#pragma once

#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/encodings.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/node_matrix.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/resolver.hpp"

namespace sinew {

struct Conversion {
    const aiScene& scene;
    std::string format;
    Resolver& resolver;
    std::vector<std::string>& warnings;
    Document document;
    std::map<std::string, int> nodes;  ///< The first node of each name, as Assimp spells it.
};

/// Fills the document.
void convert_scene(Conversion& conversion);

/// Returns each of Assimp's materials' index in the document; -1 for one that no mesh has.
std::vector<int> convert_materials(Conversion& conversion);

/// The joints that one node's meshes follow.
struct MeshSkin {
    std::vector<int> joints;  ///< Nodes. Empty when there is no skin.
    std::vector<NodeMatrix> unbind;
    bool operator==(const MeshSkin&) const = default;
};

/// One primitive, with `targets` morph targets. Null if the mesh has no triangle.
Json convert_mesh(Conversion& conversion, const aiMesh& mesh, int material, const MeshSkin& skin, std::size_t targets);

/// Needs the nodes and their meshes.
void convert_clips(Conversion& conversion);

inline std::string text_of(const aiString& text) {
    std::string name = as_utf8(text.C_Str());
    std::ranges::replace(name, escaped_space, ' ');
    return name;
}

}  // namespace sinew
