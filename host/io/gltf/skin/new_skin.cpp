#include <fmt/core.h>

#include <limits>
#include <numeric>
#include <utility>

#include "io/asset.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/node_motion.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/followers.hpp"
#include "io/gltf/skin/old_skin.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/gltf/skin/skinned_meshes.hpp"
#include "io/naming_file.hpp"
#include "io/vrm/rebinding.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

constexpr int rig_notes_format = 1;  // Of what we keep under "sinew" in the extras of a skin and its joints.

/// The node tree as it will be, indexed by node.
struct NewHierarchy {
    std::vector<int> parent;
    std::vector<NodeMatrix> world;

    /// `transform` is the node's, in world space.
    int add(Json& json, Json node, int under, const NodeMatrix& transform) {
        parent.push_back(under);
        world.push_back(transform);
        set_pose(node, pose_of(under < 0 ? transform : inverse(world[under]) * transform));
        return append(json, "nodes", std::move(node));
    }
};

/// Returns the node of each joint.
std::vector<int> add_joint_nodes(Json& json, NewHierarchy& tree, const Skeleton& skeleton, int armature) {
    // Scale is written as exactly 1, whatever rounding left.
    const auto add = [&](Json node, int under, const NodeMatrix& transform) {
        const int index = tree.add(json, std::move(node), under, transform);
        json["nodes"][index].erase("scale");
        return index;
    };
    std::vector<int> nodes;
    for (const Joint& joint : skeleton.joints) {
        Json node{{"name", joint.name}};
        if (!joint.role.empty()) node["extras"]["sinew"]["role"] = joint.role;
        if (!joint.deforms) node["extras"]["sinew"]["deforms"] = false;
        const int under = joint.parent < 0 ? armature : nodes.at(joint.parent);
        nodes.push_back(add(std::move(node), under, frame_at(joint.position, joint.orientation)));
    }
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        const Joint& joint = skeleton.joints[k];
        if (!joint.tip) continue;
        const int marker = add({{"name", joint.name + "_end"}}, nodes[k], frame_at(*joint.tip, joint.orientation));
        json["nodes"][marker].erase("rotation");
    }
    return nodes;
}

int nearest_bone(const Skeleton& skeleton, Vec3 point) {
    int nearest = 0;
    float least = std::numeric_limits<float>::infinity();
    const auto consider = [&](int joint, Vec3 tail) {
        const float gap = distance(point, nearest_on_segment(point, skeleton.joints[joint].position, tail));
        if (gap < least) std::tie(least, nearest) = std::pair(gap, joint);
    };
    // Children first, so that something at a joint follows that joint and not the bone that ends there.
    for (int k = static_cast<int>(skeleton.joints.size()); k-- > 0;) {
        const Joint& joint = skeleton.joints[k];
        consider(k, joint.tip.value_or(joint.position));
        if (joint.parent >= 0 && !skeleton.joints[joint.parent].tip) consider(joint.parent, joint.position);
    }
    return nearest;
}

/// For each old bone, the new node with its name and position; or for an end marker, its parent's new one. Else -1.
std::vector<int> replacements_of(const Scene& scene, const std::vector<bool>& bones, const Skeleton& skeleton,
                                 const std::vector<int>& joint_nodes) {
    std::vector<int> replacements(bones.size(), -1), markers(joint_nodes.size(), -1), joints = replacements;
    for (int k = 0, next = joint_nodes.back() + 1; k < std::ssize(markers); ++k) {
        if (skeleton.joints[k].tip) markers[k] = next++;
    }
    for (const int node : scene.hierarchy.order) {
        if (!bones[node]) continue;
        const int parent = scene.hierarchy.parent[node];
        joints[node] =
            same_joint(skeleton, node_name(scene.document.json, node), scene.hierarchy.world[node].point({}));
        if (joints[node] >= 0) {
            replacements[node] = joint_nodes[joints[node]];
        } else if (parent >= 0 && joints[parent] >= 0 && is_tip_marker(scene.node(node))) {
            replacements[node] = markers[joints[parent]];
        }
    }
    return replacements;
}

/// Skinned meshes get the world's axes and go to the scene's root, or as near to it as their display groups allow.
/// Whatever else hung on an old bone goes to its replacement, or else to the nearest new one. Returns the nodes whose
/// keys must be made anew.
std::vector<bool> rearrange(const Scene& scene, const std::vector<bool>& bones, const Skeleton& skeleton,
                            const std::vector<int>& joint_nodes, const std::vector<int>& replacements,
                            const NodeMotion& motion, const std::vector<int>& hung_on, NewHierarchy& tree, Json& json) {
    const Hierarchy& before = scene.hierarchy;
    std::vector<bool> moved(bones.size()), skinned(bones.size());
    for (const Placement& placement : scene.placements) skinned[placement.node] = hung_on[placement.node] < 0;
    for (const int node : before.order) {
        int& parent = tree.parent[node];
        if (bones[node]) {
            parent = out_of_every_scene;
            continue;
        }
        if (skinned[node]) {
            const int group = scene.display_group[node];
            parent = group < 0 || bones[group] ? at_scene_root : group;
            tree.world[node] = {};
        } else if (hung_on[node] >= 0 && scene.display_group[node] < 0) {
            parent = joint_nodes[hung_on[node]];
        } else if (parent >= 0 && replacements[parent] >= 0) {
            const NodeMatrix& old = before.world[std::exchange(parent, replacements[parent])];
            if (nearly_equal(tree.world[parent], old, length(old.point({})))) continue;
        } else if (parent >= 0 && bones[parent]) {
            parent =
                scene.in_scene[node] ? joint_nodes[nearest_bone(skeleton, tree.world[node].point({}))] : at_scene_root;
        } else if (parent < 0 || !skinned[parent] ||
                   (before.world[parent] == NodeMatrix{} && motion.group[parent] == 0)) {
            continue;
        }
        set_pose(json["nodes"][node],
                 pose_of(parent < 0 ? tree.world[node] : inverse(tree.world[parent]) * tree.world[node]));
        moved[node] = true;
    }
    return moved;
}

/// The replacements to which an old bone's keys mean the same: they and their parents rest as it and its parent did.
std::vector<int> channel_targets(const Scene& scene, const NewHierarchy& tree, int armature,
                                 const std::vector<int>& replacements, const std::vector<int>& groups) {
    const Hierarchy& before = scene.hierarchy;
    std::vector<int> targets(replacements.size(), -1);
    for (const int node : before.order) {
        const int target = replacements[node], parent = before.parent[node];
        if (target < 0) continue;
        const int above = tree.parent[target];
        const double size = length(before.world[node].point({}));
        const bool same_parent = above == (parent >= 0 && replacements[parent] >= 0 ? replacements[parent] : armature);
        const bool has_new_keys = groups[target] >= 0 && groups[target] != groups[above];
        if (same_parent && !has_new_keys && nearly_equal(tree.world[target], before.world[node], size) &&
            nearly_equal(tree.world[above], parent < 0 ? NodeMatrix{} : before.world[parent], size)) {
            targets[node] = target;
        }
    }
    return targets;
}

/// The nodes that have no mesh, camera, light or the like at or under them.
std::vector<bool> unseen_nodes(const Json& json) {
    std::vector<bool> seen;
    for (const Json& node : list(json, "nodes")) {
        seen.push_back(node.contains("camera") || node.contains("extensions") || node.contains("mesh"));
    }
    seen = with_ancestors(hierarchy_of(json), std::move(seen));
    seen.flip();
    return seen;
}

Document rigged_document(const Scene& scene, const Mesh& mesh, const Skeleton& skeleton, const Weights& weights,
                         std::vector<std::string>& dropped) {
    Document document = scene.document;
    Json& json = document.json;
    std::vector<bool> bones = old_bones(scene);
    remove_old_skins(scene, json, dropped);

    NewHierarchy tree{scene.hierarchy.parent, scene.hierarchy.world};
    const int armature = tree.add(json, {{"name", "Armature"}}, at_scene_root, {});
    const std::vector<int> joint_nodes = add_joint_nodes(json, tree, skeleton, armature);
    std::vector<NodeMatrix> inverse_binds(joint_nodes.size());
    std::ranges::transform(joint_nodes, inverse_binds.begin(), [&](int node) { return inverse(tree.world[node]); });
    const int skin = add_skin(document, joint_nodes, inverse_binds);
    json["skins"][skin]["name"] = "Armature";
    json["skins"][skin]["extras"]["sinew"]["format"] = rig_notes_format;

    std::vector<bool> lost = bones;  // With the joints, and all above them.
    for (const int joint : scene.joints) lost[joint] = true;
    lost = with_ancestors(scene.hierarchy, std::move(lost));
    const NodeMotion motion = node_motion(scene, lost);
    const MotionCarriers carriers = motion_carriers(scene, motion, mesh, skeleton, weights);
    const std::vector<int> replacements = replacements_of(scene, bones, skeleton, joint_nodes);
    std::vector<bool> moved =
        rearrange(scene, bones, skeleton, joint_nodes, replacements, motion, carriers.hung_on, tree, json);
    if (!scene.joints.empty())
        rebind_vrm(scene, {skeleton, joint_nodes, bones, replacements, tree.world}, json, dropped);
    std::vector<int> slots(joint_nodes.size()), groups = motion.group;
    std::iota(slots.begin(), slots.end(), 0);
    std::vector<Skinning> skinnings;
    for (const Placement& placement : scene.placements) {
        const bool hangs = carriers.hung_on[placement.node] >= 0;
        skinnings.push_back({hangs ? -1 : skin, slots});
        if (!hangs) groups[placement.node] = -1;
    }
    skin_placements(scene, skinnings, mesh, weights, document);
    const std::size_t count = json["nodes"].size();
    tree.parent.resize(count, at_scene_root);
    set_parents(json, scene.hierarchy, tree.parent);
    show_joints_with_skin(json, skin, armature);

    // Clips lose what moved the old skeleton, unless the new one is the same there. They keep what moved meshes by
    // their nodes.
    const std::vector<bool> unseen = unseen_nodes(json);
    for (std::size_t node = 0; node < lost.size(); ++node) {
        lost[node] = lost[node] && (bones[node] || moved[node] || unseen[node]);
        if (lost[node]) moved[node] = false;
    }
    moved.resize(count, true);
    groups.resize(count, -1);
    groups[armature] = carriers.armature;
    for (std::size_t k = 0; k < joint_nodes.size(); ++k) groups[joint_nodes[k]] = carriers.joints[k];
    const std::vector<int> targets = channel_targets(scene, tree, armature, replacements, groups);
    rekey_nodes(document, motion, std::move(groups), moved);
    move_channels(json, lost, targets);
    std::ranges::move(remove_motion(json, lost, unseen), std::back_inserter(dropped));

    bones.resize(tree.parent.size());
    remove_nodes(json, bones);
    remove_unused_data(document);
    return document;
}

}  // namespace

Asset with_skin(Context& context, const Asset& asset, const Mesh& mesh, const Skeleton& skeleton,
                const Weights& weights, std::vector<std::string>& dropped) {
    return naming_file(context.file, [&] {
        if (skeleton.joints.empty()) refuse_model("the skeleton for it has no joints", "Give it at least one.");
        Scene scene(*asset.document);
        if (const std::string name = opaque_extension(scene.document.json); !name.empty() && !scene.joints.empty()) {
            context.warnings.push_back(fmt::format(
                "sinew does not know the extension {} and kept it as it was. If it names old bones, update it.", name));
        }
        const std::optional<FollowerMesh> whole = include_followers(scene, mesh);
        return Asset{std::make_shared<const Document>(
            whole ? rigged_document(scene, whole->mesh, skeleton,
                                    with_follower_weights(scene, *whole, skeleton, weights), dropped)
                  : rigged_document(scene, mesh, skeleton, weights, dropped))};
    });
}

}  // namespace sinew
