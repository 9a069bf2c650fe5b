#pragma once

#include <string>
#include <vector>

#include "core/context.hpp"
#include "io/asset.hpp"

namespace sinew {

/// Without the clips that sinew generated and nobody has edited. Each is named in `dropped`.
Asset without_generated_clips(Context& context, const Asset& asset, std::vector<std::string>& dropped);

}  // namespace sinew
