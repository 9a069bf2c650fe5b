// The clips that `animate` and `rig --clips` are asked for, by name or by file.
#pragma once

#include "commands/job.hpp"
#include "sinew/animate.hpp"

namespace sinew {

/// Names the files that the options read.
void will_read_clips(Job& job, const ClipOptions& options);

/// Reads each file of motion in turn, and adds its clips, or a generated one, to the skinned model.
Export with_requested_clips(Job& job, const Model& model, const ClipOptions& options);

}  // namespace sinew
