#include "io/gltf/skin/skinned_meshes.hpp"

#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/skin_data.hpp"

namespace sinew {
namespace {

constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";

/// Primitives with no positions are left out: they show nothing, and glTF allows none without weights beside a skin.
Json skinned_mesh(const Scene& scene, const Placement& placement, const Skinning& skinning,
                  std::span<const Piece> pieces, const Weights& weights, Document& document) {
    Json mesh = scene.mesh(placement);
    mesh.erase("primitives");
    for (const Piece& piece : pieces) {
        Json primitive = scene.primitive(placement, piece.primitive);
        if (skinning.baked) bake_primitive(document, primitive, scene.maps(placement, piece.primitive));
        set_skin_attributes(document, primitive, weights, piece.first_point, piece.point_count, skinning.slots);
        append(mesh, "primitives", std::move(primitive));
    }
    return mesh;
}

int add_instance_node(Json& json, int original) {
    Json copy = json["nodes"][original];
    copy.erase("children");
    copy.erase("camera");
    copy.erase("extensions");
    set_pose(copy, {});
    const int node = append(json, "nodes", std::move(copy));
    share_morph_channels(json, original, node);
    return node;
}

}  // namespace

void skin_placements(const Scene& scene, std::span<const Skinning> skinnings, const Mesh& mesh, const Weights& weights,
                     Document& document) {
    Json& json = document.json;
    std::vector<bool> skinned(scene.hierarchy.parent.size());
    for (std::size_t k = 0; k < skinnings.size(); ++k) skinned[scene.placements[k].node] = skinnings[k].skin >= 0;
    // A mesh keeps its index, which extensions may hold, unless another node needs it as it was.
    std::vector<bool> taken(list(json, "meshes").size());
    for (int node = 0; node < static_cast<int>(skinned.size()); ++node) {
        const int shown = index_member(scene.node(node), "mesh");
        if (shown >= 0 && !skinned[node]) taken[shown] = true;
    }
    for (std::size_t k = 0; k < skinnings.size(); ++k) {
        const Placement& placement = scene.placements[k];
        if (skinnings[k].skin < 0) continue;
        const int index = taken[placement.mesh] ? append(json, "meshes", {}) : placement.mesh;
        taken[placement.mesh] = true;
        json["meshes"][index] =
            skinned_mesh(scene, placement, skinnings[k], placement.pieces_in(mesh), weights, document);
        const bool repeat = k > 0 && scene.placements[k - 1].node == placement.node;
        const int holder = repeat ? add_instance_node(json, placement.node) : placement.node;
        Json& node = json["nodes"][holder];
        node["mesh"] = index;
        node["skin"] = skinnings[k].skin;
        remove_extension(node, instancing_extension);
    }
    undeclare_unused_node_extension(json, instancing_extension);
}

}  // namespace sinew
