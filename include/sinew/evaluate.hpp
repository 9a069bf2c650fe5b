// Measuring one rig against an artist's, and taking its weights elsewhere.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sinew/export.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// Figures by name, such as "j2j" and "deform". docs/research.md defines them. One that does not apply is absent.
using Measures = std::map<std::string, double>;

/// Which of the artist's poses deformation is measured in.
struct PoseOptions {
    std::string clip;  ///< If not empty, only the clip of this name.
    int count = 24;    ///< The most poses from one clip, or the number of random ones for a model that has no clip.
};

struct EvaluateOptions {
    RunOptions run;
    PoseOptions poses;
};

struct Evaluation {
    std::filesystem::path rig, artist;
    Measures measures;  ///< Those of the weights are absent if the rig is not on the artist's skeleton.
    std::size_t poses = 0;
    bool random_poses = false;
    std::vector<std::string> warnings;
};

/// Each file is a skinned model, or a rig in RigNet's text format. Throws `Error`.
SINEW_API Evaluation evaluate(const std::filesystem::path& rig, const std::filesystem::path& artist,
                              const EvaluateOptions& options = {});

SINEW_API std::string to_json(const Evaluation& evaluation);

/// Writes the weights of `rigged` as a table of vertices × joints. `output` ends in .npy or .csv. Throws `Error`.
SINEW_API void export_weights(const std::filesystem::path& rigged, const std::filesystem::path& output);

}  // namespace sinew
