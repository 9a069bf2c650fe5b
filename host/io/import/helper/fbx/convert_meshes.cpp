#include <algorithm>

#include "io/import/helper/fbx/convert.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {
namespace {

void apply_geometric_transform(aiMesh& part, const NodeMatrix& matrix) {
    const auto move = [](aiVector3D* vectors, unsigned count, const NodeMatrix& by) {
        for (aiVector3D& vector : std::span(vectors, vectors ? count : 0)) {
            const Vec3 moved = by.point({vector.x, vector.y, vector.z});
            vector = {moved.x, moved.y, moved.z};
        }
    };
    const auto move_all = [&](auto& shape) {
        move(shape.mVertices, shape.mNumVertices, matrix);
        move(shape.mNormals, shape.mNumVertices, normal_matrix(matrix));
    };
    move_all(part);
    for (aiAnimMesh* shape : std::span(part.mAnimMeshes, part.mNumAnimMeshes)) move_all(*shape);
    if (determinant(matrix) >= 0) return;
    // A mirror turns the faces inside out. Reversing their order too keeps the two halves of a quad recognisable.
    const std::span faces(part.mFaces, part.mNumFaces);
    for (const aiFace& face : faces) std::reverse(face.mIndices + 1, face.mIndices + face.mNumIndices);
    std::reverse(faces.begin(), faces.end());
}

MeshSkin skin_of(const NodeMesh& mesh) {
    MeshSkin skin;
    if (std::ranges::none_of(mesh.clusters, &Cluster::has_weights)) return skin;
    for (const Cluster& cluster : mesh.clusters) {
        if (!skin.joints.empty() && skin.joints.back() == cluster.joint) continue;
        skin.joints.push_back(cluster.joint);
        skin.inverse_binds.push_back(cluster.inverse_bind);
    }
    check_limit(skin.joints.size(), limit::joints, "joints");
    return skin;
}

Json mesh_with_target_names(const NodeMesh& mesh) {
    Json json = Json::object();
    for (const BlendChannel& channel : mesh.channels) {
        for (const Object* shape : channel.shapes) {
            // Maya names a channel "deformer.shape".
            const std::string own = shape->name(), whole = channel.object->name();
            const bool by_shape = shape != channel.shapes.back() || whole.empty() || whole.ends_with('.' + own);
            append(json["extras"], "targetNames", by_shape ? own : whole);
        }
    }
    return json;
}

}  // namespace

void convert_meshes(Conversion& conversion, const NodeTree& tree) {
    const aiScene& scene = conversion.scene;
    if (scene.mRootNode->mNumChildren != tree.meshes.size()) refuse_damaged("a mesh in it cannot be read");
    Json& json = conversion.document.json;
    convert_materials(conversion);
    std::map<int, Json> references;  // What a node gets for each mesh.
    for (int index = 0; index < std::ssize(tree.nodes); ++index) {
        const Node& node = tree.nodes[index];
        if (node.mesh < 0) continue;
        const auto [reference, fresh] = references.try_emplace(node.mesh, Json::object());
        if (fresh) {
            const NodeMesh& source = tree.meshes[node.mesh];
            const MeshSkin skin = skin_of(source);
            for (const int joint : skin.joints) conversion.nodes[std::to_string(joint)] = joint;
            Json mesh = mesh_with_target_names(source);
            mesh["name"] = (source.geometry->name().empty() ? node.object : source.geometry)->name();
            const std::size_t targets = list(member(mesh, "extras"), "targetNames").size();
            const aiNode& holder = *scene.mRootNode->mChildren[node.mesh];
            for (const unsigned k : std::span(holder.mMeshes, holder.mNumMeshes)) {
                aiMesh& part = *scene.mMeshes[k];
                std::ranges::sort(std::span(part.mAnimMeshes, part.mNumAnimMeshes), {},
                                  [](const aiAnimMesh* shape) { return std::atoi(shape->mName.C_Str()); });
                if (source.offset != NodeMatrix()) apply_geometric_transform(part, source.offset);
                add_primitive(conversion, part, skin, targets, mesh);
            }
            if (!mesh.contains("primitives")) continue;
            reference->second["mesh"] = append(json, "meshes", std::move(mesh));
            set_skin(conversion, skin, reference->second);
        }
        Json& own = json["nodes"][index];
        own.update(reference->second);
        if (node.hidden && !own.contains("children")) own["extras"]["visible"] = false;  // It would hide them too.
    }
}

}  // namespace sinew::fbx
