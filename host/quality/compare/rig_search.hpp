// The files of a comparison: the rigged models in a folder, and another tool's weights for each.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

/// Every file at or under `folder` that may hold a rig, relative to it and sorted. Hidden files, links to folders and
/// the folders in `excluded` are left out.
std::vector<std::filesystem::path> find_rig_files(const std::filesystem::path& folder,
                                                  std::span<const std::filesystem::path> excluded);

/// The file in `folder` that has the name of `model`, a relative path: in the same subfolder, or else at the top.
std::filesystem::path find_precomputed(const std::filesystem::path& folder, const std::filesystem::path& model);

/// Reads `context.file`: a table, a rig in RigNet's format or a skinned model. The rows are on the artist's vertices
/// and joints.
WeightRows read_precomputed(Context& context, const MeasuredModel& artist);

/// What the other tool took for each model: the rows "model,seconds" of seconds.csv in its folder, if it has one.
std::map<std::string, double> read_precomputed_seconds(const std::filesystem::path& folder);

}  // namespace sinew
