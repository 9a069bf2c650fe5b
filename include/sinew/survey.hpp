#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "sinew/export.hpp"

namespace sinew {

struct SurveyOptions {
    std::vector<std::filesystem::path> texture_folders;  ///< Searched for textures that are not beside the model.
    int threads = 0;                                     ///< At most this many; 0 means every core.
};

/// What reading a model tells, with no analysis of its shape.
struct Survey {
    std::vector<std::filesystem::path> sources;  ///< The model, its buffers, its materials and its textures.
    std::size_t triangles = 0;
    std::size_t joints = 0;             ///< 0 if it has no skin.
    std::vector<std::string> warnings;  ///< Whole sentences.
    std::string thumbnail;              ///< A small PNG of the model and its skeleton.
};

/// Writes nothing. Throws `Error` if the model cannot be read.
SINEW_API Survey survey(const std::filesystem::path& input, const SurveyOptions& options = {});

}  // namespace sinew
