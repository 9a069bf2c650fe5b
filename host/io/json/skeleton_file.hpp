// A skeleton as a JSON file that people edit. docs/files.md gives the format.
#pragma once

#include <filesystem>
#include <string>

#include "rig/plan.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

struct SkeletonFile {
    Plan plan = Plan::other;
    Skeleton skeleton;  ///< In world space. No two joints share a name.
};

/// Whether the name is that of a skeleton file, rather than a model.
bool is_skeleton_file(const std::filesystem::path& file);

std::string skeleton_json(const SkeletonFile& stored);

/// The file may list joints in any order; parents come first in the result.
SkeletonFile read_skeleton_file(const std::filesystem::path& file);

}  // namespace sinew
