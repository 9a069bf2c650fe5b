// Biovision's motion capture files.
#pragma once

#include "io/asset.hpp"

namespace sinew::animation {

/// The file as an asset with a skin, one clip and no mesh. Refuses a damaged file, with the line.
Asset read_bvh(Context& context, const std::filesystem::path& file);

}  // namespace sinew::animation
