#pragma once

#include <filesystem>

#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct TransferOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
    int influences = 4;    ///< The most joints that move one vertex, from 1 to `max_influences`.
    bool clips = true;     ///< Carry the clips too.
    bool replace = false;  ///< Discard a skin that the new mesh has, rather than refuse it.
};

/// Gives `new_mesh` the skeleton, weights and clips of `rigged`, and writes it to `output`. The two must stand in the
/// same place and pose, as a remeshed model, a level of detail or a garment does. Throws `Error`.
SINEW_API Report transfer(const std::filesystem::path& rigged, const std::filesystem::path& new_mesh,
                          const std::filesystem::path& output, const TransferOptions& options = {});

}  // namespace sinew
