#pragma once

#include "io/gltf/skin/rig_additions.hpp"

namespace sinew {

/// The keys of a morph channel, for each node in `to` that has targets of the same names as the channel's node in
/// `from`. Default names, such as "Key 1", match nothing. Empty for any other channel.
std::vector<Channel> morph_keys_by_name(const Channel& channel, std::span<const NodeMorphs> from,
                                        std::span<const NodeMorphs> to);

}  // namespace sinew
