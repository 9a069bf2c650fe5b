// A model as the stages see it, and the way of its rig into and out of the document.
#pragma once

#include <optional>
#include <span>

#include "io/asset.hpp"
#include "rig/rig.hpp"

namespace sinew {

struct PieceEdit;

/// An asset, and what its scene shows.
struct Model {
    Asset asset;
    Mesh mesh;
};

Model model_of(Context& context, const Asset& asset);

struct SkinnedModel : Model {
    Rig rig;
};

/// Changes the model's geometry. Returns, for each point, the one before the edit that it takes most from.
std::vector<std::uint32_t> edit_geometry(Context& context, Model& model, std::span<const PieceEdit> edits);

/// What the file states of its rig, but not the weights. Nothing if it has no skin.
std::optional<Rig> stored_rig(Context& context, const Asset& asset);

/// Likewise, but refuses an asset that has no skin, in these words.
Rig required_rig(Context& context, const Asset& asset, const char* cause, const char* remedy);

/// The whole rig, `analysed`. Refuses a model that has no skin.
Rig read_rig(Context& context, const Model& model);

/// The asset with this rig in place of any old one. `dropped` gains a line for each thing that went with that.
Asset with_rig(Context& context, const Model& model, const Rig& rig, std::vector<std::string>& dropped);

}  // namespace sinew
