// Where the default scene shows each mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "io/asset.hpp"
#include "io/gltf/hierarchy.hpp"

namespace sinew {

/// One showing of a mesh. A node with GPU instances has one for each.
struct Placement {
    int node = -1, mesh = -1;
    std::vector<int> primitives;  ///< Those with positions. They are the pieces of the flattened mesh, in order.
    int skin = -1;
    NodeMatrix matrix;            ///< To the world, for a primitive with no skin data.
    std::size_t first_piece = 0;  ///< For one of `Scene::placements`.

    [[nodiscard]] std::span<const Piece> pieces_in(const Mesh& flat) const {
        return std::span(flat.pieces).subspan(first_piece, primitives.size());
    }
};

std::vector<Placement> node_placements(const Document& document, const Hierarchy& hierarchy, int index);

/// Those of every node in the scene. Refuses a scene that is past the limits.
std::vector<Placement> placements_of(const Document& document, const Hierarchy& hierarchy);

/// The accessors of a node's GPU instances, by name. Null if it has none.
const Json& instance_attributes(const Json& node);

const Json& primitive_of(const Json& json, int mesh, int primitive);
/// One for each of the primitive's morph targets, and empty for a target that has none.
std::vector<std::string> target_names(const Json& mesh, int primitive = 0);
bool has_skin_data(const Json& primitive);
std::size_t vertex_count(const Document& document, const Json& primitive);
std::size_t triangle_count(const Document& document, const Json& primitive);

/// Adds the primitive's triangles, with `base` added to each index. Strips and fans are unrolled.
void append_triangles(const Document& document, const Json& primitive, std::uint32_t base, bool reversed,
                      std::vector<Triangle>& triangles);

/// A primitive's stored skin data: `slots` joints and weights a vertex. Each row sums to 1 and has valid joints.
struct Influences {
    std::size_t slots = 0;
    std::vector<std::uint32_t> joints;
    std::vector<float> weights;
};

/// As they are stored: the rows need not sum to 1, nor the joints exist.
Influences raw_influences(const Document& document, const Json& primitive);
/// No slots if the primitive is not skinned.
Influences influences_of(const Document& document, const Json& primitive, int skin);

/// What each joint of each skin does to the vertices that follow it, in the pose that the file was saved in.
struct SkinPose {
    std::vector<NodeMatrix> joints;
    bool bound = true;  ///< All joints do the same: this is the bind pose.
    double size = 0;    ///< How far the joints lie from the origin.
};

std::vector<SkinPose> skin_poses(const Document& document, const Hierarchy& hierarchy);

/// The map from one primitive's stored vertices to the world. Under a posed skin, it differs from vertex to vertex.
class VertexMaps {
public:
    VertexMaps(const Document& document, const std::vector<SkinPose>& poses, const Placement& placement, int primitive);
    /// Any maps, one for each vertex. All mirror, or none does.
    explicit VertexMaps(std::vector<NodeMatrix> each) : matrix_(each.front()), each_(std::move(each)) {}

    [[nodiscard]] bool uniform() const { return influences_.slots == 0 && each_.empty(); }
    [[nodiscard]] bool identity() const { return uniform() && matrix_ == NodeMatrix{}; }
    [[nodiscard]] bool mirrors() const { return determinant(matrix_) < 0; }
    [[nodiscard]] NodeMatrix at(std::size_t vertex) const { return uniform() ? matrix_ : blend(vertex); }

private:
    [[nodiscard]] NodeMatrix blend(std::size_t vertex) const;

    NodeMatrix matrix_;  ///< Of the first vertex.
    const SkinPose* pose_ = nullptr;
    Influences influences_;
    std::vector<NodeMatrix> each_;
};

/// What several stages need to know of a document's default scene. It borrows the document.
struct Scene {
    explicit Scene(const Document& source);

    [[nodiscard]] const Json& node(int index) const { return list(document.json, "nodes")[index]; }
    [[nodiscard]] const Json& primitive(const Placement& placement, int index) const {
        return primitive_of(document.json, placement.mesh, index);
    }
    [[nodiscard]] const Json& mesh(const Placement& placement) const {
        return list(document.json, "meshes")[placement.mesh];
    }
    /// Those of its morph targets, at rest. There may be fewer than targets.
    [[nodiscard]] const Json& morph_weights(const Placement& placement) const {
        return list(node(placement.node).contains("weights") ? node(placement.node) : mesh(placement), "weights");
    }
    [[nodiscard]] VertexMaps maps(const Placement& placement, int index) const {
        return {document, poses, placement, index};
    }

    [[nodiscard]] bool is_joint(int node) const { return holders[node] >= 0 && joints[holders[node]] == node; }

    const Document& document;
    Hierarchy hierarchy;
    std::vector<Placement> placements;  ///< The body's. Auxiliary meshes are left out.
    /// The auxiliary meshes that must deform with the body: lower levels of detail, hidden parts of it, and any that
    /// has a skin.
    std::vector<Placement> followers;
    std::vector<SkinPose> poses;
    std::vector<int> joints;   ///< The node of each joint of `stored_skeleton`.
    std::vector<int> holders;  ///< For each node, where in `joints` it or the nearest joint above it stands; or -1.
    std::vector<bool> leads_to_joint, in_scene;  ///< For each node: a joint or above one; in the default scene.
    /// For each node, its nearest ancestor that decides whether it shows, by visibility or level of detail; or -1.
    std::vector<int> display_group;
};

// As in asset.hpp, for `scene.placements`.
Mesh flatten(const Scene& scene);
Skeleton stored_skeleton(const Scene& scene);
/// The node's name, position, orientation and tip.
Joint joint_at_node(const Scene& scene, int index);
/// For each of `scene.joints`, bound where it stands. Refuses one that is scaled to nothing.
std::vector<NodeMatrix> rest_inverse_binds(const Scene& scene);
Weights stored_weights(const Scene& scene, const Mesh& mesh);

/// Whether the node hides itself and those below it.
bool is_hidden(const Json& node);

/// Takes collision meshes, hidden meshes and lower levels of detail out of `scene.placements`, and fills
/// `scene.followers` and `scene.display_group`.
void separate_auxiliary_meshes(Scene& scene);

/// Moves a primitive's positions, normals, tangents and morph targets through `maps`, into new accessors of
/// `document`. The order of its vertices is kept. A mirror reverses its triangles, so that they still face outward.
void bake_primitive(Document& document, Json& primitive, const VertexMaps& maps);

}  // namespace sinew
