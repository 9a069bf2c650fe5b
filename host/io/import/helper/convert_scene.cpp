#include <cmath>

#include "io/gltf/hierarchy.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/import/helper/conversion.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

NodeMatrix node_matrix(const aiMatrix4x4& source) {
    NodeMatrix matrix;
    for (unsigned k = 0; k < 12; ++k) {
        if (!std::isfinite(source[k % 3][k / 3])) refuse_damaged("a transform in it is NaN or infinite");
        matrix.columns[k / 3][k % 3] = source[k % 3][k / 3];
    }
    return matrix;
}

/// Returns Assimp's nodes in the document's order.
std::vector<const aiNode*> convert_nodes(Conversion& conversion) {
    std::vector<const aiNode*> nodes{conversion.scene.mRootNode};
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const aiNode& source = *nodes[index];
        const bool root = index == 0;
        Json node{{"name", root ? as_utf8(conversion.resolver.model().stem().string()) : text_of(source.mName)}};
        set_pose(node, pose_of(node_matrix(source.mTransformation)));
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
            append(node, "children", nodes.size());
            nodes.push_back(child);
        }
        check_limit(nodes.size(), limit::nodes, "nodes");
        conversion.nodes.emplace(source.mName.C_Str(), append(conversion.document.json, "nodes", std::move(node)));
    }
    return nodes;
}

/// Parents come first, as nodes do.
MeshSkin skin_of(const Conversion& conversion, std::span<const unsigned> meshes) {
    std::map<int, NodeMatrix> bones;
    for (const unsigned index : meshes) {
        const aiMesh& mesh = *conversion.scene.mMeshes[index];
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const auto node = conversion.nodes.find(bone->mName.C_Str());
            if (node != conversion.nodes.end()) bones.emplace(node->second, node_matrix(bone->mOffsetMatrix));
        }
    }
    check_limit(bones.size(), limit::joints, "joints");
    MeshSkin skin;
    for (const auto& [node, inverse_bind] : bones) {
        skin.joints.push_back(node);
        skin.inverse_binds.push_back(inverse_bind);
    }
    return skin;
}

/// Assimp has a mesh for each material of an object, and glTF one mesh with a primitive for each. -1 if it is empty.
int add_mesh(Conversion& conversion, const aiNode& node, const MeshSkin& skin) {
    const std::span indices(node.mMeshes, node.mNumMeshes);
    const auto part = [&](unsigned index) -> const aiMesh& { return *conversion.scene.mMeshes[index]; };
    const aiMesh& richest = part(std::ranges::max(indices, {}, [&](unsigned k) { return part(k).mNumAnimMeshes; }));
    Json mesh = Json::object();
    if (richest.mName.length > 0) mesh["name"] = text_of(richest.mName);
    std::span targets(richest.mAnimMeshes, richest.mNumAnimMeshes);
    // The repeats that `normalized_dae` added.
    while (conversion.format == "dae" && targets.size() > 1 && targets.back()->mName == targets.end()[-2]->mName) {
        targets = targets.first(targets.size() - 1);
    }
    for (const aiAnimMesh* target : targets) append(mesh["extras"], "targetNames", text_of(target->mName));
    for (const unsigned index : indices) add_primitive(conversion, part(index), skin, targets.size(), mesh);
    return mesh.contains("primitives") ? append(conversion.document.json, "meshes", std::move(mesh)) : -1;
}

}  // namespace

void set_skin(Conversion& conversion, const MeshSkin& skin, Json& node) {
    if (skin.joints.empty()) return;
    const auto known = std::ranges::find(conversion.skins, skin);
    node["skin"] = known - conversion.skins.begin();
    if (known != conversion.skins.end()) return;
    add_skin(conversion.document, skin.joints, skin.inverse_binds);
    conversion.skins.push_back(skin);
}

void convert_scene(Conversion& conversion) {
    Json& json = conversion.document.json;
    const std::vector<const aiNode*> nodes = convert_nodes(conversion);
    convert_materials(conversion);
    std::map<std::vector<unsigned>, int> meshes;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::vector<unsigned> parts(nodes[index]->mMeshes, nodes[index]->mMeshes + nodes[index]->mNumMeshes);
        if (parts.empty()) continue;
        if (std::ranges::max(parts) >= conversion.scene.mNumMeshes) refuse_damaged("it refers to a mesh that it lacks");
        const MeshSkin skin = skin_of(conversion, parts);
        if (!meshes.contains(parts)) meshes[parts] = add_mesh(conversion, *nodes[index], skin);
        if (meshes[parts] < 0) continue;
        json["nodes"][index]["mesh"] = meshes[parts];
        set_skin(conversion, skin, json["nodes"][index]);
    }
    convert_clips(conversion);
}

}  // namespace sinew
