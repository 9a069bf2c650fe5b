#pragma once

#include "datasets/creature.hpp"
#include "datasets/dice.hpp"

namespace sinew::datasets {

/// Spoils the mesh in the way that the trait "damage" names. The skeleton stays true.
void damage(Dice& dice, Creature& creature);

}  // namespace sinew::datasets
