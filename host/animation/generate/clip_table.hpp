// The clips that sinew makes from a rig's own proportions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

/// The word that asks for all of `clips_of_body`.
inline constexpr std::string_view all_clips = "game";

/// The names of those that suit the limbs that the body has.
std::vector<std::string> clips_of_body(const NormalizedRig& body);

/// The names of those that can be made for any body of this plan, whichever joints it lacks.
std::vector<std::string> clips_of_plan(Plan plan);

/// Whether any body has a clip of this name, or it is `all_clips`.
bool is_clip_name(std::string_view name);

/// Nothing unless `name` is one of `clips_of_body` or `clips_of_plan`.
std::optional<PoseSequence> generate_clip(const NormalizedRig& body, std::string_view name, const Timing& timing);

}  // namespace sinew::animation
