#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/weight_rows.hpp"
#include "io/asset.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/naming_file.hpp"
#include "io/vrm/humanoid.hpp"
#include "kernels/parallel.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

Vec3 world_origin(const Scene& scene, int node) {
    const Vec3 origin = scene.hierarchy.world[node].point({});
    if (!std::isfinite(squared_length(origin))) refuse_damaged(fmt::format("node {} is infinitely far away", node));
    return origin;
}

Joint stored_joint(const Scene& scene, const std::vector<int>& holders, int index) {
    const Json& node = scene.node(index);
    const Json& notes = member(member(node, "extras"), "sinew");
    const int above = scene.hierarchy.parent[index];
    const auto rotation = pose_of(scene.hierarchy.world[index]).rotation;
    Joint joint{.name = text_member(node, "name"),
                .role = text_member(notes, "role"),
                .parent = above < 0 ? -1 : holders[above],
                .position = world_origin(scene, index),
                .orientation = {static_cast<float>(rotation[0]), static_cast<float>(rotation[1]),
                                static_cast<float>(rotation[2]), static_cast<float>(rotation[3])},
                .deforms = member(notes, "deforms") != Json(false)};
    if (joint.name.empty()) joint.name = fmt::format("joint{}", index);
    for (const Json& entry : list(node, "children")) {
        const int child = entry.get<int>();
        const bool is_joint = holders[child] != holders[index];
        if (!is_joint && is_tip_marker(scene.node(child))) joint.tip = world_origin(scene, child);
    }
    return joint;
}

/// A humanoid map may leave out the chest, and a skin any joint, so the spine is numbered anew.
void add_humanoid_roles(const Scene& scene, Skeleton& skeleton) {
    const std::vector<int> nodes = humanoid_nodes(scene.document.json);
    int spines = 0;
    for (std::size_t k = 0; k < scene.joints.size(); ++k) {
        const auto found = std::ranges::find(nodes, scene.joints[k]);
        if (found == nodes.end()) continue;
        const std::string& role = vrm_bones()[found - nodes.begin()].role;
        skeleton.joints[k].role = role.starts_with("spine") ? fmt::format("spine_{}", ++spines) : role;
    }
}

void add_stored_rows(const Scene& scene, const Placement& placement, const Piece& piece,
                     const std::vector<int>& holders, Weights& weights) {
    const Influences stored =
        influences_of(scene.document, scene.primitive(placement, piece.primitive), placement.skin);
    std::vector<int> joints;
    if (stored.slots > 0) {
        for (const Json& node : list(list(scene.document.json, "skins")[placement.skin], "joints")) {
            joints.push_back(holders[node.get<int>()]);
        }
    }
    parallel_each(piece.point_count, 4096, [&](std::size_t vertex) {
        WeightRow row;
        row.reserve(stored.slots);
        for (std::size_t at = vertex * stored.slots; at < (vertex + 1) * stored.slots; ++at) {
            if (stored.weights[at] > 0) add_weight(row, joints[stored.joints[at]], stored.weights[at]);
        }
        if (row.empty()) add_weight(row, std::max(holders[placement.node], 0), 1);
        pack_row(std::move(row), weights, piece.first_point + vertex);
    });
}

}  // namespace

Skeleton stored_skeleton(const Scene& scene) {
    const std::vector<int> holders = nearest_marked(scene.hierarchy, scene.joints);
    Skeleton skeleton;
    for (const int node : scene.joints) skeleton.joints.push_back(stored_joint(scene, holders, node));
    if (std::ranges::all_of(skeleton.joints, &std::string::empty, &Joint::role)) add_humanoid_roles(scene, skeleton);
    return skeleton;
}

std::optional<Skeleton> stored_skeleton(Context& context, const Asset& asset) {
    if (list(asset.document->json, "skins").empty()) return std::nullopt;
    return naming_file(context.file, [&] { return stored_skeleton(Scene(*asset.document)); });
}

Weights stored_weights(const Scene& scene, const Mesh& mesh) {
    if (scene.joints.empty()) refuse_model("it has no skin", "Rig it first.");
    Weights weights{.influences = 4};
    for (const Placement& placement : scene.placements) {
        for (const int index : placement.primitives) {
            const Json& attributes = member(scene.primitive(placement, index), "attributes");
            if (attributes.contains("WEIGHTS_1")) weights.influences = max_influences;
        }
    }
    weights.joints.resize(mesh.points.size() * weights.influences);
    weights.values.resize(weights.joints.size());
    const std::vector<int> holders = nearest_marked(scene.hierarchy, scene.joints);
    std::size_t piece = 0;
    for (const Placement& placement : scene.placements) {
        for (std::size_t k = 0; k < placement.primitives.size(); ++k) {
            add_stored_rows(scene, placement, mesh.pieces.at(piece++), holders, weights);
        }
    }
    return weights;
}

Weights stored_weights(Context& context, const Asset& asset, const Mesh& mesh) {
    return naming_file(context.file, [&] { return stored_weights(Scene(*asset.document), mesh); });
}

}  // namespace sinew
