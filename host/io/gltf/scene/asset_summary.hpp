// What an asset holds besides its shape.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/asset.hpp"

namespace sinew {

struct AssetSummary {
    std::vector<Vec3> pivots;            ///< For each piece, the origin of its own space, in the world.
    std::vector<int> material_of;        ///< For each piece, its index in `materials`, or -1.
    std::vector<std::string> materials;  ///< The names of those that the scene uses. A name may be empty.
    std::size_t clips = 0;
    std::size_t bytes = 0;  ///< Of all its geometry, images and keys.
};

AssetSummary summarize_asset(Context& context, const Asset& asset);

}  // namespace sinew
