// Weights as a table of vertices × joints, in NumPy's format and as CSV.
#pragma once

#include <filesystem>
#include <string>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

std::string weights_as_npy(const MeasuredModel& model);
std::string weights_as_csv(const MeasuredModel& model);

/// Each reads other weights for the model's own vertices and joints, and normalises them.
WeightRows read_npy_weights(const std::filesystem::path& file, const MeasuredModel& model);
WeightRows read_csv_weights(const std::filesystem::path& file, const MeasuredModel& model);

}  // namespace sinew
