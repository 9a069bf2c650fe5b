// Making a rigged biped a VRM 1.0 avatar.
#pragma once

#include "io/asset.hpp"

namespace sinew {

/// The asset with all that VRM 1.0 requires. Its joints have every required role, and it stands as VRM wants. What its
/// extension says already stays.
Asset with_vrm_extension(Context& context, const Asset& asset, const std::string& title);

/// Whether `license` is empty, "cc0", "cc-by" or a web address.
bool is_avatar_license(const std::string& license);

/// A VRM 1.0 asset with this author and licence. An empty one changes nothing.
Asset with_vrm_terms(const Asset& asset, const std::string& author, const std::string& license);

}  // namespace sinew
