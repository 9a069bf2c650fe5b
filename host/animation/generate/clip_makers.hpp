// Each of these has a line in the table in repertoire.cpp.
#pragma once

#include "animation/generate/gesture.hpp"

namespace sinew::motion {

using ClipMaker = Performance(const Actor&, const Tempo&);

ClipMaker biped_idle, biped_walk, biped_run, biped_jump, biped_wave, biped_turn;
ClipMaker beast_idle, quadruped_walk, quadruped_trot, quadruped_run, arthropod_walk, bird_walk;
ClipMaker bird_fly, fish_idle, fish_swim, snake_idle, snake_slither;

}  // namespace sinew::motion
