#pragma once

#include <filesystem>

#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct ConvertOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
};

/// Writes the model in `input`, with any rig and clips that it has, in the format that `output`'s extension names.
/// Throws `Error`. Several jobs may run at once.
SINEW_API Report convert(const std::filesystem::path& input, const std::filesystem::path& output,
                         const ConvertOptions& options = {});

}  // namespace sinew
