// The clips that sinew makes from a rig's own proportions.
#pragma once

#include <string>
#include <vector>

#include "animation/generate/pose_operations.hpp"

namespace sinew::motion {

/// The names of those that fit a body plan. Every plan has "idle".
std::vector<std::string> clips_of_plan(Plan plan);

/// Whether any plan has a clip of this name.
bool is_clip_name(std::string_view name);

/// `name` is one of `clips_of_plan`. The clip loops, whichever joints the rig lacks.
PoseSequence generate_clip(const NormalizedRig& body, std::string_view name, const Timing& timing);

}  // namespace sinew::motion
