#pragma once

#include "creature.hpp"
#include "dice.hpp"

namespace sinew::datasets {

/// Spoils the mesh in the way that the trait "damage" names. The skeleton stays true.
void damage(Dice& dice, Creature& creature);

}  // namespace sinew::datasets
