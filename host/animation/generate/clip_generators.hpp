// Each of these has a line in the table in clip_table.cpp.
#pragma once

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

using ClipGenerator = PoseSequence(const NormalizedRig&, const Timing&);

ClipGenerator biped_idle, biped_walk, biped_run, biped_wave;
ClipGenerator creature_idle, quadruped_walk, quadruped_trot, quadruped_run, arthropod_walk, arthropod_run;
ClipGenerator two_legged_walk, two_legged_run, legged_jump, legged_turn;
ClipGenerator winged_fly, winged_glide, winged_take_off, winged_land;
ClipGenerator upright_attack, animal_attack, arthropod_attack, legged_hit, falling_death;
ClipGenerator fish_idle, fish_swim, fish_turn, fish_bite, backbone_hit;
ClipGenerator snake_idle, snake_slither, snake_turn, snake_strike, snake_death;

}  // namespace sinew::animation
