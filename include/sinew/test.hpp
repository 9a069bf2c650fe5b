#pragma once

#include <filesystem>

#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct TestOptions {
    RunOptions run;
    FileOptions files;
    ProofOptions proof;
    int influences = 4;            ///< The most joints that may move one vertex, from 1 to `max_influences`.
    std::filesystem::path output;  ///< Where the model goes, if `proof` asks for repairs or the test clip.
    /// A model with the same joints, whose roles and axes make the poses, so that two skins can be compared.
    std::filesystem::path poses_from;
};

/// Tests the rig of any skinned model. The verdict is in the report's `diagnosis`, and is of the model after any
/// repairs. Throws `Error` if the model cannot be read or has no skin, but not because it fails.
SINEW_API Report test_rig(const std::filesystem::path& input, const TestOptions& options = {});

}  // namespace sinew
