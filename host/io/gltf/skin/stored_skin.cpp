#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/weight_rows.hpp"
#include "io/asset.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/old_skin.hpp"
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

Joint stored_joint(const Scene& scene, int index) {
    const Json& notes = sinew_extras(scene.node(index));
    const int above = scene.hierarchy.parent[index];
    Joint joint = joint_at_node(scene, index);
    joint.role = text_member(notes, "role");
    joint.parent = above < 0 ? -1 : scene.holders[above];
    joint.deforms = member(notes, "deforms") != Json(false);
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

void add_stored_rows(const Scene& scene, const Placement& placement, const Piece& piece, Weights& weights) {
    const Influences stored =
        influences_of(scene.document, scene.primitive(placement, piece.primitive), placement.skin);
    std::vector<int> joints;
    if (stored.slots > 0) {
        for (const Json& node : list(list(scene.document.json, "skins")[placement.skin], "joints")) {
            joints.push_back(scene.holders[node.get<int>()]);
        }
    }
    parallel_each(piece.point_count, 4096, [&](std::size_t vertex) {
        WeightRow row;
        row.reserve(stored.slots);
        for (std::size_t at = vertex * stored.slots; at < (vertex + 1) * stored.slots; ++at) {
            if (stored.weights[at] > 0) add_weight(row, joints[stored.joints[at]], stored.weights[at]);
        }
        if (row.empty()) add_weight(row, std::max(scene.holders[placement.node], 0), 1);
        pack_row(std::move(row), weights, piece.first_point + vertex);
    });
}

}  // namespace

Joint joint_at_node(const Scene& scene, int index) {
    const auto [x, y, z, w] = pose_of(scene.hierarchy.world[index]).rotation;
    Joint joint{
        .name = node_name(scene.document.json, index),
        .position = world_origin(scene, index),
        .orientation = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)}};
    for (const int child : list(scene.node(index), "children")) {
        if (!scene.is_joint(child) && is_tip_marker(scene.node(child))) joint.tip = world_origin(scene, child);
    }
    return joint;
}

std::vector<NodeMatrix> rest_inverse_binds(const Scene& scene) {
    std::vector<NodeMatrix> inverse_binds;
    for (const int node : scene.joints) {
        if (!is_invertible(scene.hierarchy.world[node])) {
            refuse_model(fmt::format("joint \"{}\" is scaled to nothing", text_member(scene.node(node), "name")),
                         "Export the model again in its rest pose.");
        }
        inverse_binds.push_back(inverse(scene.hierarchy.world[node]));
    }
    return inverse_binds;
}

Skeleton stored_skeleton(const Scene& scene) {
    Skeleton skeleton;
    for (const int node : scene.joints) skeleton.joints.push_back(stored_joint(scene, node));
    if (std::ranges::all_of(skeleton.joints, &std::string::empty, &Joint::role)) add_humanoid_roles(scene, skeleton);
    return skeleton;
}

std::optional<Skeleton> stored_skeleton(Context& context, const Asset& asset) {
    if (list(asset.document->json, "skins").empty()) return std::nullopt;
    return naming_file(context.file, [&] { return stored_skeleton(Scene(*asset.document)); });
}

Weights stored_weights(const Scene& scene, const Mesh& mesh) {
    if (scene.joints.empty()) refuse_model("it has no skin", "Rig it first.");
    int influences = 4;
    for (const Placement& placement : scene.placements) {
        for (const int index : placement.primitives) {
            const Json& attributes = member(scene.primitive(placement, index), "attributes");
            if (attributes.contains("WEIGHTS_1")) influences = max_influences;
        }
    }
    Weights weights = zero_weights(mesh.points.size(), influences);
    for (const Placement& placement : scene.placements) {
        for (const Piece& piece : placement.pieces_in(mesh)) add_stored_rows(scene, placement, piece, weights);
    }
    return weights;
}

Weights stored_weights(Context& context, const Asset& asset, const Mesh& mesh) {
    return naming_file(context.file, [&] { return stored_weights(Scene(*asset.document), mesh); });
}

}  // namespace sinew
