// Each of these has a line in the table in clip_table.cpp.
#pragma once

#include "animation/generate/pose_operations.hpp"

namespace sinew::motion {

using ClipGenerator = PoseSequence(const NormalizedRig&, const Timing&);

ClipGenerator biped_idle, biped_walk, biped_run, biped_jump, biped_wave, biped_turn;
ClipGenerator creature_idle, quadruped_walk, quadruped_trot, quadruped_run, arthropod_walk, bird_walk;
ClipGenerator bird_fly, fish_idle, fish_swim, snake_idle, snake_slither;

}  // namespace sinew::motion
