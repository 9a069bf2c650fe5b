#pragma once

#include <vector>

#include "io/asset.hpp"
#include "io/bytes.hpp"

namespace sinew {

/// How the parts of `encode_glb` will probably begin once the asset has new weights, within `most_bytes`. Empty for a
/// file that is too small to be worth writing ahead.
std::vector<Bytes> likely_glb_parts(const Asset& asset, std::size_t most_bytes);

}  // namespace sinew
