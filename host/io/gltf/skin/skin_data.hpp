// Skins and skin attributes, as glTF's rules want them.
#pragma once

#include <span>

#include "io/gltf/document.hpp"
#include "io/gltf/node_matrix.hpp"
#include "sinew/weights.hpp"

namespace sinew {

void remove_skin_attributes(Json& primitive);

/// Gives the primitive `count` rows of `weights`, from row `first`. Joint `j` is written as `slots[j]`, its index in
/// the skin.
void set_skin_attributes(Document& document, Json& primitive, const Weights& weights, std::size_t first,
                         std::size_t count, std::span<const int> slots);

/// One for each joint. All are the identity if the skin has none.
std::vector<NodeMatrix> read_inverse_binds(const Document& document, const Json& skin);

/// Adds a skin, and returns its index. `inverse_binds` takes the mesh to each joint's own space.
int add_skin(Document& document, std::span<const int> joints, std::span<const NodeMatrix> inverse_binds);

void set_inverse_binds(Document& document, std::size_t skin, std::span<const NodeMatrix> matrices);
/// Replaces each inverse bind matrix of the skin by `after` × it × `before`.
void map_inverse_binds(Document& document, int skin, const NodeMatrix& after, const NodeMatrix& before);

/// A skin works only in a scene that has its joints: adds `root` to each scene that shows a mesh on `skin`.
void show_joints_with_skin(Json& json, int skin, int root);

}  // namespace sinew
