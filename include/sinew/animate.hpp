#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct ClipOptions {
    /// Each is one of `list_clips`, a BVH, glTF or FBX file of motion, or a folder of such files.
    std::vector<std::string> clips;
    std::vector<std::string> takes;  ///< If not empty, only the files' clips that have these names are used.
    std::filesystem::path map;       ///< If not empty, a file that says which of their bones is which.
    double speed = 1;                ///< Times the natural pace, from 0.05 to 20.
    double frame_rate = 30;          ///< Keys a second, from 1 to 240.
    bool root_motion = false;        ///< Travel, rather than stay in place.
    bool springs = true;             ///< Bake the swing of hair, cloth and other chains into the clips.
};

struct AnimateOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
    ClipOptions motion;
};

/// The names of the clips that can be generated for this skinned model. Throws `Error`.
SINEW_API std::vector<std::string> list_clips(const std::filesystem::path& rigged);

/// Writes the skinned model with these clips too. Each takes the place of any that has its name. Throws `Error`.
SINEW_API Report animate(const std::filesystem::path& rigged, const std::filesystem::path& output,
                         const AnimateOptions& options);

struct PoseFileOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
    double frame_rate = 30;  ///< Keys a second, from 1 to 240, where the file has several poses.
};

/// Writes the skinned model with one more clip, of plain FK keys, from the angles and targets in `pose_file`.
/// docs/animation.md gives the format. Throws `Error`.
SINEW_API Report pose(const std::filesystem::path& rigged, const std::filesystem::path& pose_file,
                      const std::filesystem::path& output, const PoseFileOptions& options = {});

}  // namespace sinew
