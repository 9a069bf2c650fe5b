// The clips that `animate` and `rig --clips` are asked for, by name or by file.
#pragma once

#include "commands/job.hpp"
#include "sinew/animate.hpp"

namespace sinew {

/// Names the files that the options read.
void will_read_clips(Job& job, const ClipOptions& options);

struct AnimatedAsset {
    Asset asset;
    Rig rig;
    std::vector<std::string> clips;      ///< The names of the new ones.
    std::vector<std::string> one_shots;  ///< Those of them that do not loop.
};

/// Reads each file of motion in turn, and adds its clips, or a generated one, to the skinned model.
AnimatedAsset with_requested_clips(Job& job, const Model& model, const ClipOptions& options);

}  // namespace sinew
