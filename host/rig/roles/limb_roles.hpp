// Roles for the joints of one limb of a nameless skeleton.
#pragma once

#include <string>

#include "rig/roles/branches.hpp"

namespace sinew {

/// `suffix` is "_l" or "_r". A foreleg is an arm.
void name_arm(Rig& rig, const LimbLayout& layout, const Branch& arm, const std::string& suffix);
void name_leg(Rig& rig, const Branch& leg, const std::string& suffix);

/// As `stem_1suffix`, `stem_2suffix` and so on. A joint that has a role keeps it, and is not counted.
void number_joints(Rig& rig, std::span<const int> joints, const std::string& stem, const std::string& suffix = "");

}  // namespace sinew
