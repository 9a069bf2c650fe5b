// Weights as a table of vertices × joints, in NumPy's format and as CSV.
#pragma once

#include <filesystem>
#include <string>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

std::string weights_as_npy(const RiggedModel& model);
std::string weights_as_csv(const RiggedModel& model);

/// Each reads other weights for the model's own vertices and joints, and normalises them.
WeightRows read_npy_weights(const std::filesystem::path& file, const RiggedModel& model);
WeightRows read_csv_weights(const std::filesystem::path& file, const RiggedModel& model);

}  // namespace sinew
