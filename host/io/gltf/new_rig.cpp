#include <fmt/core.h>

#include <limits>
#include <numeric>

#include <utility>
#include "io/asset.hpp"
#include "io/gltf/clip_channels.hpp"
#include "io/gltf/old_rig.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin_data.hpp"
#include "io/gltf/skinned_meshes.hpp"
#include "io/naming_file.hpp"
#include "io/vrm/rebinding.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

constexpr int rig_notes_format = 1;  // Of what we keep under "sinew" in the extras of a skin and its joints.

/// The node tree as it will be, indexed by node.
struct Arrangement {
    std::vector<int> parent;
    std::vector<NodeMatrix> world;

    /// The node's transform is written so that it lies at `place` in the world.
    int add(Json& json, Json node, int under, const NodeMatrix& place) {
        parent.push_back(under);
        world.push_back(place);
        set_pose(node, pose_of(under < 0 ? place : inverse(world[under]) * place));
        return append(json, "nodes", std::move(node));
    }
};

NodeMatrix frame_at(Vec3 position, Quat turn) {
    return matrix_of(NodePose{{position.x, position.y, position.z}, {turn.x, turn.y, turn.z, turn.w}});
}

/// Returns the node of each joint.
std::vector<int> add_joint_nodes(Json& json, Arrangement& tree, const Skeleton& skeleton, int armature) {
    // Scale is written as exactly 1, whatever rounding left.
    const auto add = [&](Json node, int under, const NodeMatrix& place) {
        const int index = tree.add(json, std::move(node), under, place);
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
std::vector<int> successors_of(const Scene& scene, const std::vector<bool>& bones, const Skeleton& skeleton,
                               const std::vector<int>& joint_nodes) {
    std::vector<int> successors(bones.size(), -1), markers(joint_nodes.size(), -1), joints = successors;
    for (int k = 0, next = joint_nodes.back() + 1; k < std::ssize(markers); ++k) {
        if (skeleton.joints[k].tip) markers[k] = next++;
    }
    for (const int node : scene.hierarchy.order) {
        if (!bones[node]) continue;
        const int parent = scene.hierarchy.parent[node];
        joints[node] =
            same_joint(skeleton, node_name(scene.document.json, node), scene.hierarchy.world[node].point({}));
        if (joints[node] >= 0) {
            successors[node] = joint_nodes[joints[node]];
        } else if (parent >= 0 && joints[parent] >= 0 && is_tip_marker(scene.node(node))) {
            successors[node] = markers[joints[parent]];
        }
    }
    return successors;
}

/// Skinned meshes go to the scene's root, since glTF ignores their transforms. Whatever else hung on an old bone goes
/// to its successor, or else to the nearest new one. Returns the nodes whose animation can no longer mean what it did.
std::vector<bool> rearrange(const Scene& scene, const std::vector<bool>& bones, const Skeleton& skeleton,
                            const std::vector<int>& joint_nodes, const std::vector<int>& successors, Arrangement& tree,
                            Json& json) {
    const Hierarchy& before = scene.hierarchy;
    std::vector<bool> frozen = bones, shown(bones.size()), in_scene(bones.size());
    for (const Placement& placement : scene.placements) shown[placement.node] = true;
    for (const int node : scene_nodes(scene.document.json, index_member(json, "scene"))) in_scene[node] = true;
    for (const int node : before.order) {
        int& parent = tree.parent[node];
        if (bones[node]) {
            parent = out_of_every_scene;
        } else if (shown[node]) {
            parent = at_scene_root;
            tree.world[node] = {};
            set_pose(json["nodes"][node], {});
            frozen[node] = true;
        } else if (parent >= 0 && (bones[parent] || tree.world[parent] != before.world[parent])) {
            const NodeMatrix& place = before.world[node];
            if (successors[parent] >= 0) {
                const NodeMatrix& old = before.world[std::exchange(parent, successors[parent])];
                if (nearly_equal(tree.world[parent], old, length(old.point({})))) continue;
            } else if (bones[parent]) {
                parent = in_scene[node] ? joint_nodes[nearest_bone(skeleton, place.point({}))] : at_scene_root;
            }
            set_pose(json["nodes"][node], pose_of(parent < 0 ? place : inverse(tree.world[parent]) * place));
            frozen[node] = true;
        }
    }
    return frozen;
}

/// The nodes that are left with no camera, light or the like at or under them. A group among them that held a mesh or
/// a bone has nothing left to move, and is added to `frozen`.
std::vector<bool> unseen_nodes(const Scene& scene, const Arrangement& tree, std::vector<bool>& frozen) {
    std::vector<bool> unseen(tree.parent.size(), true), held_frozen(frozen.size());
    for (auto at = scene.hierarchy.order.rbegin(); at != scene.hierarchy.order.rend(); ++at) {
        const int node = *at, old_parent = scene.hierarchy.parent[node];
        const Json& old = scene.node(node);
        if (old.contains("camera") || old.contains("extensions") || old.contains("mesh")) unseen[node] = false;
        if (!unseen[node] && tree.parent[node] >= 0) unseen[tree.parent[node]] = false;
        if (unseen[node] && held_frozen[node]) frozen[node] = true;
        if (frozen[node] && old_parent >= 0) held_frozen[old_parent] = true;
    }
    return unseen;
}

Document rigged_document(const Scene& scene, const Mesh& mesh, const Skeleton& skeleton, const Weights& weights,
                         std::vector<std::string>& dropped) {
    Document document = scene.document;
    Json& json = document.json;
    std::vector<bool> bones = old_bones(scene);
    remove_old_skins(scene, json, dropped);

    Arrangement tree{scene.hierarchy.parent, scene.hierarchy.world};
    const int armature = tree.add(json, {{"name", "Armature"}}, at_scene_root, {});
    const std::vector<int> joint_nodes = add_joint_nodes(json, tree, skeleton, armature);
    std::vector<NodeMatrix> unbind(joint_nodes.size());
    std::ranges::transform(joint_nodes, unbind.begin(), [&](int node) { return inverse(tree.world[node]); });
    const int skin = add_skin(document, joint_nodes, unbind);
    json["skins"][skin]["name"] = "Armature";
    json["skins"][skin]["extras"]["sinew"]["format"] = rig_notes_format;

    const std::vector<int> successors = successors_of(scene, bones, skeleton, joint_nodes);
    std::vector<bool> frozen = rearrange(scene, bones, skeleton, joint_nodes, successors, tree, json);
    if (!scene.joints.empty()) rebind_vrm(scene, {skeleton, joint_nodes, bones, successors, tree.world}, json, dropped);
    const std::vector<bool> unseen = unseen_nodes(scene, tree, frozen);
    std::ranges::move(remove_motion(json, frozen, unseen), std::back_inserter(dropped));
    std::vector<int> slots(joint_nodes.size());
    std::iota(slots.begin(), slots.end(), 0);
    skin_placements(scene, std::vector(scene.placements.size(), Skinning{skin, slots}), mesh, weights, document);
    tree.parent.resize(json["nodes"].size(), at_scene_root);
    set_parents(json, scene.hierarchy, tree.parent);
    show_joints_with_skin(json, skin, armature);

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
        const Scene scene(*asset.document);
        if (const std::string name = opaque_extension(scene.document.json); !name.empty() && !scene.joints.empty()) {
            context.warnings.push_back(fmt::format(
                "sinew does not know the extension {} and kept it as it was. If it names old bones, update it.", name));
        }
        return Asset{std::make_shared<const Document>(rigged_document(scene, mesh, skeleton, weights, dropped))};
    });
}

}  // namespace sinew
