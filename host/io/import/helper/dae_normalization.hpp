#pragma once

#include <string>

namespace sinew {

/// The same COLLADA model, written so that Assimp's parser reads its numbers, skins and morph targets correctly.
std::string normalized_dae(std::string text);

}  // namespace sinew
