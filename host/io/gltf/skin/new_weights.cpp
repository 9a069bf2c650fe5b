#include <fmt/core.h>

#include <numeric>
#include <set>

#include "io/asset.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/node_motion.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/followers.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/gltf/skin/skinned_meshes.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// Where in the skin each of the skeleton's joints stands. Empty if the skin cannot take new weights as it is: when
/// it lacks a joint, or is saved in a pose, where other weights would give the mesh another shape.
std::vector<int> reusable_slots(const Scene& scene, std::size_t skin) {
    const Json& joints = list(list(scene.document.json, "skins")[skin], "joints");
    if (!scene.poses[skin].bound || joints.size() != scene.joints.size()) return {};
    std::vector<int> slots(joints.size(), -1);
    for (std::size_t k = 0; k < joints.size(); ++k) slots[scene.holders[joints[k].get<int>()]] = static_cast<int>(k);
    return std::ranges::count(slots, -1) == 0 ? slots : std::vector<int>();
}

/// A skin of every joint, bound where the joints now stand.
int add_whole_skin(const Scene& scene, Document& document) {
    const int skin = add_skin(document, scene.joints, rest_inverse_binds(scene));
    for (const char* key : {"name", "extras"}) {
        const Json& old = member(list(scene.document.json, "skins")[0], key);
        if (!old.is_null()) document.json["skins"][skin][key] = old;
    }
    return skin;
}

/// The node that all joints descend from, which glTF demands. It is added if there is none.
int common_root(const Scene& scene, Json& json, std::vector<int>& parents) {
    std::set<int> roots;
    for (const int joint : scene.joints) roots.insert(scene.hierarchy.root[joint]);
    if (roots.size() == 1) return *roots.begin();
    const int armature = append(json, "nodes", {{"name", "Armature"}});
    for (const int root : roots) parents[root] = armature;
    parents.push_back(at_scene_root);
    return armature;
}

Document reweighted_document(const Scene& scene, const Mesh& mesh, const Weights& weights,
                             std::vector<std::string>& warnings) {
    Document document = scene.document;
    Json& json = document.json;
    std::vector<std::vector<int>> slots(scene.poses.size());
    for (std::size_t skin = 0; skin < slots.size(); ++skin) slots[skin] = reusable_slots(scene, skin);
    std::vector<int> whole_slots(scene.joints.size()), parents = scene.hierarchy.parent;
    std::iota(whole_slots.begin(), whole_slots.end(), 0);

    std::vector<Skinning> skinnings;
    std::vector<bool> frozen(parents.size());
    const NodeMotion motion = node_motion(scene, scene.leads_to_joint);
    int whole_skin = -1, attached = 0;
    for (const Placement& placement : scene.placements) {
        const auto stored = std::ranges::count_if(placement.primitives,
                                                  [&](int k) { return has_skin_data(scene.primitive(placement, k)); });
        const bool skinned = placement.skin >= 0 && stored == std::ssize(placement.primitives);
        if (placement.skin < 0 && (scene.holders[placement.node] >= 0 || motion.group[placement.node] > 0)) {
            skinnings.emplace_back();
            ++attached;
        } else if (skinned && !slots[placement.skin].empty()) {
            skinnings.push_back({.skin = placement.skin, .slots = slots[placement.skin], .baked = false});
        } else {
            if (whole_skin < 0) whole_skin = add_whole_skin(scene, document);
            skinnings.push_back({.skin = whole_skin, .slots = whole_slots});
            if (scene.node(placement.node).contains("children") || scene.holders[placement.node] >= 0 ||
                scene.display_group[placement.node] >= 0)
                continue;
            parents[placement.node] = at_scene_root;
            set_pose(json["nodes"][placement.node], {});
            frozen[placement.node] = true;
        }
    }
    if (attached > 0) {
        warnings.push_back(
            attached == 1
                ? "A mesh is parented to a bone or moved by a clip, and was left so."
                : fmt::format("{} meshes are parented to bones or moved by clips, and were left so.", attached));
    }
    for (const std::string& loss : remove_motion(json, frozen)) {
        warnings.push_back(fmt::format("Dropped {}: a skinned mesh moves only with its bones.", loss));
    }
    skin_placements(scene, skinnings, mesh, weights, document);
    parents.resize(json["nodes"].size(), at_scene_root);
    const int root = whole_skin < 0 ? -1 : common_root(scene, json, parents);
    set_parents(json, scene.hierarchy, parents);
    if (whole_skin >= 0) show_joints_with_skin(json, whole_skin, root);
    // With no mesh on a skin, the skins are all that says which nodes are joints.
    if (attached < std::ssize(skinnings)) remove_unused_skins(json);
    remove_unused_data(document);
    return document;
}

}  // namespace

Asset with_weights(Context& context, const Asset& asset, const Mesh& mesh, const Weights& weights) {
    return naming_file(context.file, [&] {
        Scene scene(*asset.document);
        if (scene.joints.empty()) refuse_model("it has no skeleton", "Rig it, or name a file that holds a skeleton.");
        const std::optional<FollowerMesh> whole = include_followers(scene, mesh);
        return Asset{std::make_shared<const Document>(
            whole ? reweighted_document(scene, whole->mesh,
                                        with_follower_weights(scene, *whole, stored_skeleton(scene), weights),
                                        context.warnings)
                  : reweighted_document(scene, mesh, weights, context.warnings))};
    });
}

}  // namespace sinew
