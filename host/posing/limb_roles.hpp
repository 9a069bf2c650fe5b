// Roles for the joints of one limb of a nameless skeleton.
#pragma once

#include <string>

#include "offshoots.hpp"

namespace sinew {

/// `suffix` is "_l" or "_r". A foreleg is an arm.
void name_arm(Puppet& puppet, const LimbLayout& layout, const Offshoot& arm, const std::string& suffix);
void name_leg(Puppet& puppet, const Offshoot& leg, const std::string& suffix);

/// As `stem_1suffix`, `stem_2suffix` and so on. A joint that has a role keeps it, and is not counted.
void number_joints(Puppet& puppet, std::span<const int> joints, const std::string& stem,
                   const std::string& suffix = "");

}  // namespace sinew
