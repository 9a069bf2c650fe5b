// The tree of an FBX file's nodes, and the meshes on them. Lengths and axes are the file's own.
#pragma once

#include <optional>

#include "io/gltf/node_matrix.hpp"
#include "io/import/helper/fbx/objects.hpp"

namespace sinew::fbx {

/// FBX's InheritType: what the parent's scale does to a node. It always moves the node's origin.
enum class ScaleInheritance {
    along_own_axes,  ///< RrSs
    plain,           ///< RSrs: a product of matrices, as in glTF.
    compensated,     ///< Rrs: Maya's segment scale compensate, which leaves out the parent's own scale.
};

struct Node {
    const Object* object = nullptr;
    int parent = -1, mesh = -1;
    ScaleInheritance inheritance = ScaleInheritance::plain;
    bool hidden = false;  ///< By itself or through its parent, and not merely at the frame that was saved.
    int rotation_order = 0;
    Vector translation, angles, scale{1, 1, 1};  ///< As saved. Clips animate these three.
    Quaternion pre_rotation, post_rotation;
    Vector rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;

    /// Its transform, as if its parent had no scale.
    [[nodiscard]] NodePose pose(const Vector& offset, const Quaternion& rotation, const Vector& scaling) const;
};

/// A joint's part in a skin.
struct Cluster {
    const Object* object;
    int joint;
    bool has_weights;
    NodeMatrix inverse_bind;  ///< From the mesh's node to the joint, when they were bound.
};

/// A weight that takes a mesh through a row of shapes, of which all but the last are in-betweens.
struct BlendChannel {
    const Object* object;
    double percent;  ///< As saved.
    std::vector<const Object*> shapes;
    std::vector<double> full_percents;  ///< Where each shape is reached, rising.

    /// Appends each shape's weight.
    void add_weights(double at_percent, std::vector<double>& weights) const;
};

/// A geometry as one or more nodes show it.
struct NodeMesh {
    const Object* geometry;
    std::vector<const Object*> materials;
    NodeMatrix offset;  ///< The geometric transform, which moves the mesh and not its node's children.
    std::vector<Cluster> clusters;
    std::vector<BlendChannel> channels;
};

struct NodeTree {
    std::vector<Node> nodes;  ///< Parents come first, and the first is the root.
    std::vector<NodeMesh> meshes;
};

NodeTree node_tree(const File& file);

/// From Euler angles in degrees, and FBX's number for their order.
Quaternion euler_rotation(const Vector& angles, int order = 0);

/// Nothing unless the record holds 16 finite numbers.
std::optional<NodeMatrix> stored_matrix(const Record& record);

/// The smallest FBX file from which Assimp reads the meshes, with their materials, weights and shapes. Mesh `k` is on
/// the root's child `k`, and a bone is named by the index of its node.
Bytes meshes_for_assimp(const File& file, const NodeTree& tree);

/// The bind pose of the joints that have one, as world matrices. `saved` has each node's world matrix as the file was
/// saved, and `resized` says whether a clip changes that matrix's scale.
std::vector<std::optional<NodeMatrix>> bind_pose(const File& file, const NodeTree& tree,
                                                 const std::vector<NodeMatrix>& saved,
                                                 const std::vector<bool>& resized);

}  // namespace sinew::fbx
