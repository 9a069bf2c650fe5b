// Simulating a rig's hair and cloth over a clip.
#pragma once

#include "animation/normalized_rig.hpp"

namespace sinew::animation {

/// Replaces the rotations of the spring joints with a simulation of them. They feel the air as if the body travelled
/// along `sequence.path`. A loop still closes. `speed` is how many times faster than life the clip plays.
void bake_springs(const NormalizedRig& body, PoseSequence& sequence, float speed);

}  // namespace sinew::animation
