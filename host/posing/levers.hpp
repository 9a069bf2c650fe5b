// The steps that fill a puppet's levers.
#pragma once

#include "flesh.hpp"

namespace sinew {

/// Sets each `carrier`, and the puppet's `order`. With `adopt_feet`, a joint near the floor that begins where another
/// limb ends is carried by that limb.
void find_carriers(Puppet& puppet, const Flesh& flesh, bool adopt_feet);

/// Sets each `next`, `end` and `along`, by roles where there are any.
void find_bones(Puppet& puppet, const Flesh& flesh);

/// Sets each `hinge`, from the roles, the bones and the creature's directions.
void find_hinges(Puppet& puppet);

}  // namespace sinew
