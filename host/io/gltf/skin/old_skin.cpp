#include "io/gltf/skin/old_skin.hpp"

#include <fmt/core.h>

#include <ranges>

#include "io/gltf/skin/skin_data.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

bool carries_something(const Json& node) {
    return node.contains("mesh") || node.contains("camera") ||
           member(node, "extensions").contains("KHR_lights_punctual");
}

}  // namespace

std::vector<bool> old_bones(const Scene& scene) {
    const Hierarchy& tree = scene.hierarchy;
    const std::size_t count = tree.parent.size();
    std::vector<bool> bones(count), keeps_child(count), shown(count);
    for (const Placement& placement : scene.placements) shown[placement.node] = true;
    for (const int index : tree.order | std::views::reverse) {
        const int parent = tree.parent[index];
        const Json& node = scene.node(index);
        if (scene.holders[index] >= 0) {
            bones[index] = scene.leads_to_joint[index] || is_tip_marker(node);
        } else {
            bones[index] = scene.leads_to_joint[index] && !keeps_child[index] && !node.contains("extras") &&
                           !node.contains("extensions");
        }
        if (carries_something(node)) bones[index] = false;
        if (parent < 0) continue;
        if (shown[index] && scene.display_group[index] >= 0) keeps_child[scene.display_group[index]] = true;
        if (!bones[index] && !shown[index]) keeps_child[parent] = true;
    }
    return bones;
}

void remove_old_skins(const Scene& scene, Json& json, std::vector<std::string>& dropped) {
    visit(json, "meshes/*/primitives/*", remove_skin_attributes);
    if (scene.joints.empty()) return;
    const std::size_t joints = scene.joints.size();
    dropped.push_back(fmt::format("the old skin and its {} joint{}", joints, joints == 1 ? "" : "s"));
    json.erase("skins");
    visit(json, "nodes/*", [](Json& node) { node.erase("skin"); });
}

std::string node_name(const Json& json, int node) {
    const std::string name = text_member(list(json, "nodes")[node], "name");
    return name.empty() ? fmt::format("joint{}", node) : name;
}

int same_joint(const Skeleton& skeleton, const std::string& name, Vec3 position) {
    constexpr float rounding = 1e-5F;  // Of the distance from the origin.
    int found = -1;
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Joint& joint = skeleton.joints[k];
        if (distance(joint.position, position) > rounding * length(position)) continue;
        if (joint.name == name) return k;
        if (found < 0 && joint.name.starts_with(name + '_')) found = k;
    }
    return found;
}

}  // namespace sinew
