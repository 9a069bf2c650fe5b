// From Assimp's scene to a glTF document.
#pragma once

#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/encodings.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/node_matrix.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/resolver.hpp"

namespace sinew {

/// The joints that one node's meshes follow.
struct MeshSkin {
    std::vector<int> joints;  ///< Nodes. Empty when there is no skin.
    std::vector<NodeMatrix> inverse_binds;

    bool operator==(const MeshSkin&) const = default;
};

struct Conversion {
    const aiScene& scene;
    std::string format;
    Resolver& resolver;
    std::vector<std::string>& warnings;
    Document document{.json = {{"asset", {{"generator", "sinew"}}}}};
    std::map<std::string, int> nodes;  ///< The first node of each name, as Assimp spells it.
    std::vector<int> materials;        ///< Each of Assimp's in the document; -1 for one that no mesh has.
    std::vector<MeshSkin> skins;       ///< As in the document.
};

/// Fills the document.
void convert_scene(Conversion& conversion);

/// Fills `Conversion::materials`.
void convert_materials(Conversion& conversion);

/// Adds a primitive with `targets` morph targets to `holder`, unless the mesh has no triangle.
void add_primitive(Conversion& conversion, const aiMesh& mesh, const MeshSkin& skin, std::size_t targets, Json& holder);

/// Gives the node this skin, which is added if it is new. Does nothing if it has no joints.
void set_skin(Conversion& conversion, const MeshSkin& skin, Json& node);

/// Needs the nodes and their meshes.
void convert_clips(Conversion& conversion);

inline std::string text_of(const aiString& text) {
    std::string name = as_utf8(text.C_Str());
    std::ranges::replace(name, escaped_space, ' ');
    return name;
}

/// The model, triangulated, with every index of its faces in range. Assimp opens no file by itself.
std::unique_ptr<const aiScene> read_assimp_scene(const std::string& format, Bytes model, Resolver& resolver,
                                                 std::vector<std::string>& warnings);

}  // namespace sinew
