#include "animation/ik/ik_controls.hpp"

#include "animation/ik/ik_limbs.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/pruning.hpp"

namespace sinew::animation {

Asset with_controls(const Asset& asset, const Rig& rig) {
    constexpr int controls_format = 1;
    constexpr const char* solver_names[] = {"two_bones", "chain", "look"};
    Document document = *asset.document;
    Json& json = document.json;
    const Hierarchy before = hierarchy_of(json);
    std::vector<int> parents = before.parent;
    const auto add = [&](const std::string& name, int parent, Vec3 position, Json control) {
        Json node;
        node["name"] = name;
        set_pose(node, {.translation = {position.x, position.y, position.z}});
        control["format"] = controls_format;
        node["extras"]["sinew"]["control"] = std::move(control);
        parents.push_back(parent);
        return append(json, "nodes", std::move(node));
    };
    const int group = add("Controls", at_scene_root, {}, {{"kind", "group"}});
    for (const IkLimb& limb : ik_limbs(rig)) {
        Json control{{"kind", "target"}, {"limb", limb.name}, {"solver", solver_names[static_cast<int>(limb.solver)]}};
        for (const int joint : limb.joints) append(control, "joints", rig.skeleton.joints[joint].name);
        if (limb.held >= 0) control["end"] = rig.skeleton.joints[limb.held].name;
        add(limb.name + "_target", group, limb.effector.point, std::move(control));
        if (limb.solver != Solver::two_bones) continue;
        add(limb.name + "_pole", group, rest_pole(rig, limb), {{"kind", "pole"}, {"limb", limb.name}});
    }
    set_parents(json, before, parents);
    return {std::make_shared<const Document>(std::move(document))};
}

Asset without_controls(const Asset& asset) {
    const Json& old = asset.document->json;
    std::vector<bool> unwanted;
    for (const Json& node : list(old, "nodes")) {
        unwanted.push_back(member(member(member(node, "extras"), "sinew"), "control").is_object());
    }
    if (std::ranges::count(unwanted, true) == 0) return asset;
    // One that the user has since animated, or hung something on, stays.
    const Hierarchy before = hierarchy_of(old);
    Document document = *asset.document;
    visit(document.json, "animations/*/channels/*/target/node", [&](Json& node) { unwanted[node.get<int>()] = false; });
    std::vector<int> parents = before.parent;
    for (auto node = before.order.rbegin(); node != before.order.rend(); ++node) {
        if (list(old, "nodes")[*node].contains("mesh")) unwanted[*node] = false;
        if (!unwanted[*node] && parents[*node] >= 0) unwanted[parents[*node]] = false;
        if (unwanted[*node]) parents[*node] = out_of_every_scene;
    }
    set_parents(document.json, before, parents);
    remove_nodes(document.json, unwanted);
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew::animation
