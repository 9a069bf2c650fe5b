// Helper joints and correctives, once their rig has new weights or a new mesh.
#pragma once

#include "io/model.hpp"

namespace sinew {

/// For a model whose helpers hold no skin: they take their parts of it, except at the `rigid` points of the mesh.
Asset with_weighted_helpers(Context& context, const Model& model, const std::vector<bool>& rigid, int influences);

/// The asset with the kinds of corrective that are among `old` made for its present skin, and their keys in its clips.
Asset with_new_correctives(Context& context, const Asset& asset, std::span<const Corrective> old);

}  // namespace sinew
