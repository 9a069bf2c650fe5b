// From VRM 0 to VRM 1.0.
#pragma once

#include "io/asset.hpp"
#include "io/gltf/document.hpp"

namespace sinew {

/// Replaces the extension VRM by those of VRM 1.0, which say the same. The model still has to be turned to face +Z.
/// What they have no place for is added to `dropped`.
Asset upgraded_vrm(const Asset& asset, std::vector<std::string>& dropped);

/// The part of `upgraded_vrm` that makes VRMC_materials_mtoon of `properties`, which has an item for each material.
void upgrade_vrm_materials(Json& json, const Json& properties, std::vector<std::string>& dropped);

/// `count` linear components of one of VRM 0's colours, which are sRGB except for alpha.
Json linear_colour(const Json& colour, std::size_t count);

/// KHR_texture_transform's `scale` and `offset` for Unity's, whose V runs up the image.
Json texture_transform(float scale_u, float scale_v, float offset_u, float offset_v);

}  // namespace sinew
