// What a glTF document has that the other formats have no place for, as phrases for the report's `dropped`.
#pragma once

#include "io/gltf/document.hpp"

namespace sinew {

/// Adds `what`, unless it is there.
void note_dropped(std::vector<std::string>& dropped, const std::string& what);

/// What none of FBX, USD and OBJ is given, apart from textures that cannot be read.
void note_gltf_only_features(const Json& json, std::vector<std::string>& dropped);

/// The asset's notice, or else an avatar's author and licence. It may be empty.
std::string copyright_of(const Json& json);

}  // namespace sinew
