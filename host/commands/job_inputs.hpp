// Reading the rigs, override files and clips that a job is given beside its model.
#pragma once

#include "commands/job.hpp"
#include "sinew/rig.hpp"
#include "skeleton/overrides/apply_overrides.hpp"

namespace sinew {

/// Refuses an asset that has a skin, which a new rig would discard.
void refuse_skinned(Context& context, const Asset& asset);

/// What a skeleton file or a skinned model states of its rig.
Rig read_rig_file(Job& job, const std::filesystem::path& file);

/// Reads the options' files, so that a mistake in them costs no time. To give a marker of the face is to ask for one.
SkeletonOverrides read_overrides(Job& job, const RigOptions& asked);

/// Names the files that the clips' options read.
void will_read_clips(Job& job, const ClipOptions& options);

/// Reads each file of motion in turn, and adds its clips, or a generated one, to the skinned model.
Export with_requested_clips(Job& job, const Model& model, const ClipOptions& options);

}  // namespace sinew
