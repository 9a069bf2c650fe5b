// The tree of a document's nodes.
#pragma once

#include <map>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/node_matrix.hpp"

namespace sinew {

/// Indexed by node, except for `order`.
struct Hierarchy {
    std::vector<int> order;  ///< Every node, depth first.
    std::vector<int> parent, root;
    std::vector<NodeMatrix> world;
};

/// Refuses nodes that form no tree.
Hierarchy hierarchy_of(const Json& json);

/// The nodes of a scene, or of the default one, depth first.
std::vector<int> scene_nodes(const Json& json, int scene = -1);

/// The nodes that MSFT_lod shows in place of a node of the default scene, and all below them, each with that node.
std::map<int, int> lower_lod_nodes(const Json& json);

/// The nodes that are a joint of any skin, each once: in the skins' order, except that parents come first.
std::vector<int> skin_joints(const Json& json, const Hierarchy& hierarchy);

/// For each node, where in `marked` it or its nearest marked ancestor stands; -1 if there is none.
std::vector<int> nearest_marked(const Hierarchy& hierarchy, const std::vector<int>& marked);

/// The marked nodes, and all that are above one.
std::vector<bool> with_ancestors(const Hierarchy& hierarchy, std::vector<bool> marked);

/// Whether the node is named as the end of its parent's bone, and shows no mesh.
bool is_tip_marker(const Json& node);

/// The node's own transform. A matrix is taken apart.
NodePose stored_pose(const Json& node);

inline NodeMatrix frame_at(Vec3 position, Quat rotation = {}) {
    return matrix_of(NodePose{{position.x, position.y, position.z}, {rotation.x, rotation.y, rotation.z, rotation.w}});
}
/// Replaces the node's transform.
void set_pose(Json& node, const NodePose& pose);

/// Parents that are no node.
inline constexpr int at_scene_root = -1, out_of_every_scene = -2;

/// Gives every node, those added since `before` too, the parent in `parents`. Transforms are left as they are.
/// An old node that becomes a root stays in the scenes that showed it, and a new root joins the default scene.
void set_parents(Json& json, const Hierarchy& before, const std::vector<int>& parents);

}  // namespace sinew
