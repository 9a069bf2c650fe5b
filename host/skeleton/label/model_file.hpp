// The trained network, from the library or from a file that tools/train wrote. docs/model.md gives the format.
#pragma once

#include <filesystem>

#include "kernels/network/network.hpp"

namespace sinew {

const PointNetwork& built_in_model();

/// Throws an `Error` that names the file if it is no such model.
PointNetwork read_model_file(const std::filesystem::path& file);

}  // namespace sinew
