// Keeping the jumps of STEP channels when a clip is sampled into linear keys.
#pragma once

#include "io/gltf/clips/clips.hpp"

namespace sinew {

/// `times`, which rise and hold every key, and one more `gap` seconds before each jump of a STEP channel.
std::vector<float> with_step_holds(std::vector<float> times, const Clip& clip, float gap);

/// Whether the clip's nodes move, and only by jumps.
bool moves_only_in_steps(const Clip& clip);

}  // namespace sinew
