// The clips that sinew makes from a rig's own proportions.
#pragma once

#include <string>
#include <vector>

#include "animation/generate/gesture.hpp"

namespace sinew::motion {

/// The names of those that fit a body plan. Every plan has "idle".
std::vector<std::string> clips_of_plan(Plan plan);

/// Whether any plan has a clip of this name.
bool is_clip_name(std::string_view name);

/// `name` is one of `clips_of_plan`. The clip loops, whichever joints the actor lacks.
Performance generate_clip(const Actor& actor, std::string_view name, const Tempo& tempo);

}  // namespace sinew::motion
