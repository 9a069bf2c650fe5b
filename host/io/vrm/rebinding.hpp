// Carrying an avatar's humanoid, springs, colliders, look-at and constraints over to a new skeleton.
#pragma once

#include "io/asset.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {

/// Adds to a new skeleton the avatar's joints that no fit can find: its springs, constrained bones, eyes and jaw. They
/// keep their weights, and the new ones make room. `weights` has a row for each point of `mesh`.
void keep_vrm_joints(Context& context, const Asset& asset, const Mesh& mesh, Skeleton& skeleton, Weights& weights);

/// What becomes of the nodes of a scene when it gets a new skeleton, whose nodes have been appended.
struct NodeReplacement {
    const Skeleton& skeleton;
    std::span<const int> joint_nodes;
    const std::vector<bool>& removed;   ///< For each old node.
    std::span<const int> replacements;  ///< For each old node, the new one with its name and position, or -1.
    std::span<const NodeMatrix> world;  ///< For each node, old and new.
};

/// Points the VRM extensions in `json` at the new nodes. Colliders and the viewpoint stay where they are in the world.
void rebind_vrm(const Scene& scene, const NodeReplacement& nodes, Json& json, std::vector<std::string>& dropped);

/// Adjusts the VRM extensions' lengths and gravity for a model that was scaled and rotated as a whole.
void transform_vrm(Json& json, float scale, Quat rotation);

}  // namespace sinew
