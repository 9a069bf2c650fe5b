#pragma once

#include "io/asset.hpp"
#include "rig/naming/standard.hpp"
#include "sinew/delivery.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// The humanoid's bones, by their names in the extension.
const std::vector<StandardBone>& vrm_bones();

/// 1 or 0 for an asset with that version of VRM and its map of bones, and otherwise -1.
int vrm_version(const Asset& asset);

/// The asset as VRM 1.0. Its joints have every role that VRM requires, and it stands as VRM wants. What an older VRM
/// said of its author, licence and expressions is carried over.
Asset with_vrm_extension(Context& context, const Asset& asset, const std::string& title, Report& report);

/// Whether `DeliveryOptions::license` may be this. It may be empty.
bool is_avatar_license(const std::string& license);

/// A VRM 1.0 asset with the author and the licence that the options state.
Asset with_vrm_terms(const Asset& asset, const DeliveryOptions& options, Report& report);

}  // namespace sinew
