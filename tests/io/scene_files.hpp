// Scenes of several tetrahedra.
#pragma once

#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {

inline int named_node(const Asset& asset, const char* name) {
    const Json& nodes = asset.document->json["nodes"];
    const auto found = std::ranges::find(nodes, name, [](const Json& node) { return text_member(node, "name"); });
    return found == nodes.end() ? -1 : static_cast<int>(found - nodes.begin());
}

inline const Json& node_json(const Asset& asset, const char* name) {
    return asset.document->json["nodes"].at(named_node(asset, name));
}

/// These nodes, with the parentless ones in the scene. Mesh 0 is the tetrahedron, and mesh 1 has one of its faces.
inline Document scene_of(const std::string& nodes, const char* patch = "{}") {
    Document document = tetrahedron(patch);
    Json& json = document.json;
    json["nodes"] = Json::parse(nodes);
    json["meshes"][1]["primitives"][0] = {{"attributes", {{"POSITION", 0}}},
                                          {"indices", add_triangles(document, {faces[3]}, 4)}};
    json["scenes"][0].erase("nodes");
    const Hierarchy tree = hierarchy_of(json);
    for (const int node : tree.order) {
        if (tree.parent[node] < 0) append(json["scenes"][0], "nodes", node);
    }
    return document;
}

}  // namespace sinew::test
