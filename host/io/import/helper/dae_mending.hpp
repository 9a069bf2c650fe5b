#pragma once

#include <string>
#include <string_view>

namespace sinew {

/// The same COLLADA model, spelt so that Assimp's parser reads its numbers, skins and morph targets rightly.
std::string mended_dae(std::string_view text);

}  // namespace sinew
