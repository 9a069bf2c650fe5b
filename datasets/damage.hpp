#pragma once

#include "datasets/creature.hpp"
#include "datasets/trait_sampler.hpp"

namespace sinew::datasets {

/// Damages the mesh in the way that the trait "damage" names. The skeleton stays true.
void damage(TraitSampler& sampler, Creature& creature);

}  // namespace sinew::datasets
