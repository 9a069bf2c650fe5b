// Assimp misreads files that are cut short, trusts the counts in headers, and skips lines that are laid out in ways it
// does not expect. So each file is checked and tidied before Assimp sees it.
#pragma once

#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace sinew {

/// Stands for a space in an OBJ object's name, which Assimp would end there.
inline constexpr char escaped_space = '\x1F';

/// The file as Assimp should read it. `format` is a model's, or "mtl".
Bytes prepared(std::string_view format, const Bytes& file);

/// The same COLLADA model, written so that Assimp's parser reads its numbers, skins and morph targets correctly.
std::string normalized_dae(std::string text);

/// Refuses a PLY file that holds less than its header claims, and returns it with its text tidied.
Bytes prepared_ply(const Bytes& file);

}  // namespace sinew
