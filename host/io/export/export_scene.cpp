#include "io/export/export_scene.hpp"

#include <cmath>
#include <optional>

#include "io/export/losses.hpp"
#include "io/export/scene_builder.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {
namespace {

NodeMatrix scaling_by(double factor) {
    return matrix_of(NodePose{.scale = {factor, factor, factor}});
}

/// One pose in which every skin is as it is stored.
struct BindPose {
    std::vector<std::optional<NodeMatrix>> joints;  ///< By node.
    std::vector<NodeMatrix> skins;                  ///< From each skin's meshes to the world, in that pose.
};

/// Nothing if two skins disagree about a joint.
std::optional<BindPose> shared_bind_pose(const Scene& scene) {
    const std::vector<NodeMatrix>& world = scene.hierarchy.world;
    BindPose pose{std::vector<std::optional<NodeMatrix>>(world.size())};
    for (const SkinPose& skin : scene.poses) {
        const auto nodes =
            list(list(scene.document.json, "skins")[pose.skins.size()], "joints").get<std::vector<int>>();
        NodeMatrix& to_world = pose.skins.emplace_back(skin.joints.front());
        for (std::size_t k = 0; k < nodes.size(); ++k) {
            if (!pose.joints[nodes[k]]) continue;
            to_world = *pose.joints[nodes[k]] * inverse(world[nodes[k]]) * skin.joints[k];
            break;
        }
        for (std::size_t k = 0; k < nodes.size(); ++k) {
            const NodeMatrix bind = to_world * inverse(skin.joints[k]) * world[nodes[k]];
            if (!nearly_equal(pose.joints[nodes[k]].value_or(bind), bind, skin.size)) return std::nullopt;
            pose.joints[nodes[k]] = bind;
        }
    }
    return pose;
}

bool is_skinned(const Scene& scene, const Placement& placement) {
    return placement.skin >= 0 && std::ranges::any_of(placement.primitives, [&](int index) {
               return has_skin_data(scene.primitive(placement, index));
           });
}

std::vector<std::pair<std::string, std::string>> properties_of(const Json& node) {
    std::vector<std::pair<std::string, std::string>> properties;
    if (const Json& extras = member(node, "extras"); extras.is_object()) {
        for (const auto& [key, value] : extras.get_ref<const Json::object_t&>()) {
            properties.emplace_back(name_or(key, "_"), value.is_string() ? value.get<std::string>() : value.dump());
        }
    }
    return properties;
}

void add_export_nodes(SceneBuilder& builder, double unit, const std::optional<BindPose>& pose, UniqueNames& names) {
    const Scene& scene = builder.scene;
    const Hierarchy& tree = scene.hierarchy;
    const std::size_t count = tree.parent.size();
    std::vector<bool> shown = scene.in_scene;
    // A skin ignores its own node, so its mesh gets a new one at the root.
    for (const Placement& placement : scene.placements) {
        if (is_skinned(scene, placement) && !scene.node(placement.node).contains("children"))
            shown[placement.node] = false;
    }

    builder.node_indices.assign(count, -1);
    builder.above.assign(count, unit);
    builder.own.assign(count, 1);
    std::vector<ExportNode>& nodes = builder.exported.nodes;
    for (const int index : tree.order) {
        const Json& source = scene.node(index);
        const NodePose stored = stored_pose(source);
        const int parent = tree.parent[index];
        if (parent >= 0) builder.above[index] = builder.above[parent] * builder.own[parent];
        const double size = std::cbrt(std::abs(stored.scale[0] * stored.scale[1] * stored.scale[2]));
        if (std::isnormal(size)) builder.own[index] = size;
        if (!shown[index] && !scene.leads_to_joint[index]) continue;

        ExportNode node{.name = name_or(text_member(source, "name"), "node" + std::to_string(index)),
                        .parent = parent < 0 ? -1 : builder.node_indices[parent],
                        .rest = builder.unscaled(index, stored),
                        .joint = scene.is_joint(index)};
        node.end_marker = !scene.leads_to_joint[index] && parent >= 0 && scene.is_joint(parent) &&
                          is_tip_marker(source) && !source.contains("children");
        node.bone = node.end_marker || (scene.holders[index] >= 0 && scene.leads_to_joint[index]);
        node.bind = (node.parent < 0 ? NodeMatrix{} : nodes[node.parent].bind) * matrix_of(node.rest);
        if (pose && pose->joints[index]) {
            node.bind = scaling_by(unit) * pose->joints[index].value_or(NodeMatrix{}) *
                        scaling_by(1 / (builder.above[index] * builder.own[index]));
        }
        node.properties = properties_of(source);
        builder.node_indices[index] = static_cast<int>(nodes.size());
        nodes.push_back(std::move(node));
    }
    // Clips find joints by name, so joints choose first.
    for (const bool joints : {true, false}) {
        for (ExportNode& node : nodes) {
            if (node.joint == joints) node.name = names.claim(node.name);
        }
    }
}

void add_export_mesh(SceneBuilder& builder, const Placement& placement, double unit,
                     const std::optional<BindPose>& pose, UniqueNames& names) {
    const Scene& scene = builder.scene;
    const Json& source = scene.node(placement.node);
    const bool skinned = is_skinned(scene, placement);
    const NodeMatrix& world = scene.hierarchy.world[placement.node];
    Placement moved = placement;
    if (!skinned || pose) moved.skin = -1;
    if (!skinned) moved.matrix = placement.matrix == world ? NodeMatrix{} : inverse(world) * placement.matrix;
    if (skinned && pose) moved.matrix = pose->skins[placement.skin];
    const double size = skinned ? unit : builder.above[placement.node] * builder.own[placement.node];
    ExportMesh mesh = export_mesh(builder, moved, skinned ? placement.skin : -1, scaling_by(size));
    if (mesh.face_sizes.empty()) return;

    std::vector<ExportNode>& nodes = builder.exported.nodes;
    const std::string name = name_or(text_member(source, "name"), name_or(mesh.name, "Mesh"));
    mesh.name = name_or(mesh.name, name);
    mesh.node = skinned ? -1 : builder.node_indices[placement.node];
    if (mesh.node < 0 || nodes[mesh.node].bone || nodes[mesh.node].mesh >= 0) {
        const NodeMatrix bind = mesh.node < 0 ? NodeMatrix{} : nodes[mesh.node].bind;
        nodes.push_back({.name = names.claim(name), .parent = mesh.node, .bind = bind});
        if (skinned) nodes.back().properties = properties_of(source);
        mesh.node = static_cast<int>(nodes.size()) - 1;
    }
    for (int node = placement.node; node >= 0; node = scene.hierarchy.parent[node]) {
        if (is_hidden(scene.node(node))) nodes[mesh.node].hidden = true;
    }
    nodes[mesh.node].mesh = static_cast<int>(builder.exported.meshes.size());
    builder.exported.meshes.push_back(std::move(mesh));
    builder.mesh_source.push_back(placement.node);
}

}  // namespace

NodePose SceneBuilder::unscaled(int node, NodePose pose) const {
    constexpr double rounding = 2e-6;  // What exporters leave in a scale that is meant to be 1.
    for (double& part : pose.translation) part *= above[node];
    for (double& part : pose.scale) part = std::abs(part / own[node] - 1) < rounding ? 1 : part / own[node];
    return pose;
}

ExportScene export_scene(Context& context, const Asset& asset, double unit, std::vector<std::string>& dropped) {
    const Json& json = asset.document->json;
    SceneBuilder builder{context, Scene(*asset.document), dropped, {.copyright = copyright_of(json)}};
    builder.scene.placements = placements_of(*asset.document, builder.scene.hierarchy);  // Auxiliary meshes too.
    builder.material_indices.assign(list(json, "materials").size() + 1, -1);
    builder.image_indices.assign(list(json, "images").size(), -1);
    const std::optional<BindPose> pose = shared_bind_pose(builder.scene);
    if (!pose) {
        context.warnings.emplace_back(
            "Its skins were bound in different poses, so they are bound again as they stand.");
    }
    note_gltf_only_features(json, dropped);
    UniqueNames names;
    add_export_nodes(builder, unit, pose, names);
    for (const Placement& placement : builder.scene.placements) add_export_mesh(builder, placement, unit, pose, names);
    add_sampled_clips(builder, read_clips(context, asset));
    return std::move(builder.exported);
}

}  // namespace sinew
