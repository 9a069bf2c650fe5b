#include <algorithm>

#include "core/weight_rows.hpp"
#include "io/export/unique_names.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/skin/old_skin.hpp"
#include "io/naming_file.hpp"
#include "io/vrm/humanoid.hpp"
#include "io/vrm/rebinding.hpp"
#include "kernels/vec_math.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// Marks the nodes that springs and constraints move or follow.
std::vector<bool> simulated_nodes(Json json) {
    std::vector<bool> marked(list(json, "nodes").size());
    const auto mark = [&](const Json& index) {
        if (const int node = checked_index(json, "nodes", index); node >= 0) marked[node] = true;
    };
    visit(json, "extensions/VRM/secondaryAnimation/boneGroups/*/bones/*", mark);
    visit(json, "extensions/VRMC_springBone/springs/*/joints/*/node", mark);
    for (std::size_t node = 0; node < marked.size(); ++node) {
        visit(json["nodes"][node], "extensions/VRMC_node_constraint/constraint/*/source", [&](const Json& source) {
            mark(source);
            marked[node] = true;
        });
    }
    return marked;
}

/// Returns, for each node, the joint that was added for it, or -1.
std::vector<int> append_kept_joints(const Scene& scene, Skeleton& skeleton) {
    const Hierarchy& tree = scene.hierarchy;
    const std::vector<bool> bones = old_bones(scene);
    const std::vector<int> humanoid = humanoid_nodes(scene.document.json);
    std::vector<bool> kept = simulated_nodes(scene.document.json);
    UniqueNames names;
    for (const Joint& joint : skeleton.joints) names.claim(joint.name);
    std::vector<int> added(kept.size(), -1), carriers(kept.size());
    for (const int node : tree.order) {
        const int parent = tree.parent[node];
        Joint joint = joint_at_node(scene, node);
        carriers[node] = joint.parent = parent < 0 ? 0 : carriers[parent];
        kept[node] = kept[node] || (parent >= 0 && kept[parent]);
        int match = same_joint(skeleton, joint.name, joint.position);
        if (const auto bone = std::ranges::find(humanoid, node); bone != humanoid.end()) {
            joint.role = vrm_bones()[bone - humanoid.begin()].role;
            if (match < 0) match = joint_with_role(skeleton, joint.role);
            kept[node] = match < 0 && role_of(joint).is(BodyPart::jaw, BodyPart::eye);
        }
        if (match >= 0) carriers[node] = match;
        if (match >= 0 || !kept[node] || !bones[node] || (!scene.is_joint(node) && is_tip_marker(scene.node(node))))
            continue;
        joint.name = names.claim(joint.name);
        added[node] = carriers[node] = static_cast<int>(skeleton.joints.size());
        skeleton.joints.push_back(std::move(joint));
    }
    return added;
}

}  // namespace

void keep_vrm_joints(Context& context, const Asset& asset, const Mesh& mesh, Skeleton& skeleton, Weights& weights) {
    const Json& json = asset.document->json;
    if (!json.contains("skins") || (vrm_version(json) < 0 && extension_of(json, "VRMC_springBone").is_null())) return;
    const Scene scene = naming_file(context.file, [&] { return Scene(*asset.document); });
    const std::vector<int> added = append_kept_joints(scene, skeleton);
    // Chains that sinew made stay what they were, so that clips go on swinging them.
    const std::vector<Joint> stored = stored_skeleton(context, asset).value_or(Skeleton{}).joints;
    for (std::size_t k = 0; k < stored.size(); ++k) {
        const int kept = added[scene.joints[k]];
        if (kept < 0 || !role_of(stored[k]).is_spring() || joint_with_role(skeleton, stored[k].role) >= 0) continue;
        skeleton.joints[kept].role = stored[k].role;
    }
    const WeightRows old = unpack_rows(stored_weights(context, asset, mesh));
    WeightRows rows = unpack_rows(weights);
    for (std::size_t point = 0; point < rows.size(); ++point) {
        WeightRow row;
        float left = 1;
        for (const auto [joint, weight] : old[point]) {
            if (added[scene.joints[joint]] < 0) continue;
            add_weight(row, added[scene.joints[joint]], weight);
            left -= weight;
        }
        constexpr float rounding = 1e-5F;
        for (const auto [joint, weight] : rows[point]) add_weight(row, joint, left > rounding ? weight * left : 0);
        rows[point] = std::move(row);
    }
    weights = pack_rows(rows, weights.influences);
}

}  // namespace sinew
