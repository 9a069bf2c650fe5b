#include "io/gltf/old_rig.hpp"

#include <fmt/core.h>

#include "io/gltf/skin_data.hpp"

namespace sinew {
namespace {

constexpr std::string_view constraint_extension = "VRMC_node_constraint";

bool carries_something(const Json& node) {
    return node.contains("mesh") || node.contains("camera") ||
           member(node, "extensions").contains("KHR_lights_punctual");
}

/// A part of a VRM extension that names bones. The licence, expressions and materials are elsewhere, and stay.
struct BonePart {
    std::string_view holder, key, description;
};
constexpr BonePart vrm_bone_parts[] = {
    {"extensions/VRM", "humanoid", "the VRM humanoid bone map"},
    {"extensions/VRM", "secondaryAnimation", "the VRM spring bones and colliders"},
    {"extensions/VRM/firstPerson", "firstPersonBone", "the VRM first-person bone"},
    {"extensions/VRMC_vrm", "humanoid", "the VRM humanoid bone map"},
    {"extensions/VRMC_vrm", "lookAt", "the VRM look-at settings"},
    {"extensions", "VRMC_springBone", "the VRM spring bones and colliders"},
};

void remove_vrm_bones(Json& json, const std::vector<bool>& bones, std::vector<std::string>& dropped) {
    for (const BonePart& part : vrm_bone_parts) {
        visit(json, part.holder, [&](Json& holder) {
            if (holder.is_object() && holder.erase(part.key) > 0) dropped.emplace_back(part.description);
        });
    }
    if (member(json, "extensions").empty()) json.erase("extensions");
    undeclare_extension(json, "VRMC_springBone");
    undeclare_extension(json, "VRMC_springBone_extended_collider");
    const auto on_bone = [&](const Json& user) { return user.contains("node") && bones[index_member(user, "node")]; };
    visit(json, "extensions/VRMC_vrm/firstPerson", [&](Json& view) { remove_items(view, "meshAnnotations", on_bone); });
    visit(json, "extensions/VRMC_vrm/expressions/*/*",
          [&](Json& face) { remove_items(face, "morphTargetBinds", on_bone); });
}

void remove_constraints(Json& json, const std::vector<bool>& bones, std::vector<std::string>& dropped) {
    int removed = 0;
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Json& node = json["nodes"][index];
        bool stale = bones[index] && member(node, "extensions").contains(constraint_extension);
        visit(node, "extensions/VRMC_node_constraint/constraint/*/source",
              [&](const Json& source) { stale = stale || bones[source.get<int>()]; });
        if (stale) remove_extension(node, constraint_extension);
        removed += stale;
    }
    if (removed > 0) dropped.push_back(fmt::format("{} VRM node constraint{}", removed, removed == 1 ? "" : "s"));
    undeclare_unused_node_extension(json, constraint_extension);
}

}  // namespace

std::vector<bool> old_bones(const Scene& scene) {
    const Hierarchy& tree = scene.hierarchy;
    const std::vector<int> holders = nearest_marked(tree, scene.joints);
    const std::size_t count = tree.parent.size();
    std::vector<bool> bones(count), leads_to_joint(count), keeps_child(count), shown(count);
    for (const int joint : scene.joints) leads_to_joint[joint] = true;
    for (const Placement& placement : scene.placements) shown[placement.node] = true;
    for (auto at = tree.order.rbegin(); at != tree.order.rend(); ++at) {
        const int index = *at, parent = tree.parent[index];
        const Json& node = scene.node(index);
        if (holders[index] >= 0) {
            bones[index] = leads_to_joint[index] || is_tip_marker(node);
        } else {
            bones[index] = leads_to_joint[index] && !keeps_child[index] && !node.contains("extras") &&
                           !node.contains("extensions");
        }
        if (carries_something(node)) bones[index] = false;
        if (parent < 0) continue;
        if (leads_to_joint[index]) leads_to_joint[parent] = true;
        if (!bones[index] && !shown[index]) keeps_child[parent] = true;
    }
    return bones;
}

void remove_old_skins(const Scene& scene, const std::vector<bool>& bones, Json& json,
                      std::vector<std::string>& dropped) {
    visit(json, "meshes/*/primitives/*", remove_skin_attributes);
    if (scene.joints.empty()) return;
    const std::size_t joints = scene.joints.size();
    dropped.push_back(fmt::format("the old skin and its {} joint{}", joints, joints == 1 ? "" : "s"));
    json.erase("skins");
    visit(json, "nodes/*", [](Json& node) { node.erase("skin"); });
    remove_vrm_bones(json, bones, dropped);
    remove_constraints(json, bones, dropped);
}

}  // namespace sinew
