// A skeleton as a JSON file that people edit. docs/files.md gives the format.
#pragma once

#include <filesystem>
#include <string>

#include "rig/rig.hpp"

namespace sinew {

/// Whether the name is that of a skeleton file, rather than a model.
bool is_skeleton_file(const std::filesystem::path& file);

/// Its plan and its skeleton, in which no two joints share a name.
std::string skeleton_json(const Rig& stored);

/// The file may list joints in any order; parents come first in the result.
Rig read_skeleton_file(const std::filesystem::path& file);

}  // namespace sinew
