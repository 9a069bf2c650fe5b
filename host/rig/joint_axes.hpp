// The steps that fill a rig's axes.
#pragma once

#include "rig/roles/skin_bounds.hpp"

namespace sinew {

/// Sets each `carrier`, and the rig's `order`. With `adopt_feet`, a joint near the floor that begins where another
/// limb ends is carried by that limb.
void find_carriers(Rig& rig, const SkinBounds& bounds, bool adopt_feet);

/// Sets each `next`, `end` and `along`, by roles where there are any.
void find_bones(Rig& rig, const SkinBounds& bounds);

/// Sets each `hinge`, from the roles, the bones and the creature's directions.
void find_hinges(Rig& rig);

}  // namespace sinew
