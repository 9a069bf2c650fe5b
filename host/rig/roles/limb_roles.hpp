// Roles for the joints of one limb of a nameless skeleton.
#pragma once

#include "rig/roles/branches.hpp"

namespace sinew {

///  A foreleg is an arm.
void name_arm(Rig& rig, const LimbLayout& layout, const Branch& arm, int side);
void name_leg(Rig& rig, const Branch& leg, int side);

/// As the links of one chain. A joint that has a role keeps it, and is not counted.
void number_joints(Rig& rig, std::span<const int> joints, Role chain);

}  // namespace sinew
