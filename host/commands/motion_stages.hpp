// What `animate`, `pose` and `rig --clips` share.
#pragma once

#include "commands/job.hpp"
#include "io/gltf/clips/clips.hpp"
#include "rig/rig.hpp"
#include "sinew/animate.hpp"

namespace sinew {

/// Refuses options that no model could satisfy, and names the files that they read.
void check_options(Job& job, const ClipOptions& options);

/// The skinned model with the clips that were asked for.
Asset with_motion(Job& job, const Model& model, const ClipOptions& options);

/// A newly rigged asset, less the controls of any old rig, and with new controls and clips if they were asked for.
Asset set_in_motion(Job& job, Asset rigged, bool controls, const ClipOptions& options);

/// A clip of these world motions, with the keys of any helper joints and correctives. It goes in the report.
Clip baked_clip(Job& job, const Asset& asset, const Rig& rig, const std::string& name, std::span<const float> times,
                std::span<const Affine> motions);

/// The model's rig, which goes in the report.
Rig described_rig(Job& job, const Model& model);

}  // namespace sinew
