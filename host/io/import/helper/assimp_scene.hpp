#pragma once

#include <assimp/scene.h>

#include <memory>
#include <string>
#include <vector>

#include "io/resolver.hpp"

namespace sinew {

/// The model, triangulated, with every index of its faces in range. Assimp opens no file by itself.
std::unique_ptr<const aiScene> read_assimp_scene(const std::string& format, Bytes model, Resolver& resolver,
                                                 std::vector<std::string>& warnings);

}  // namespace sinew
