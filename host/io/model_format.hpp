#pragma once

#include <filesystem>
#include <string>

#include "io/bytes.hpp"

namespace sinew {

/// "gltf", "fbx", "obj", "stl", "ply", "dae" or "3mf": by the content where it tells, else by the extension.
/// Refuses anything else.
std::string model_format(const std::filesystem::path& file, const Bytes& content);

}  // namespace sinew
