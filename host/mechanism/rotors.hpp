#pragma once

#include "mechanism/workshop.hpp"

namespace sinew::machine {

/// The axis about which the lump is a set of blades: flat, mostly air, and the same after part of a turn.
/// `fewest` is 2 or 3.
std::optional<Vec3> blade_axis(const Lump& lump, int fewest);

/// Whether a contact is near the middle of a lump that would spin about `axis`.
bool is_at_hub(const Lump& lump, Vec3 axis, const Spread& grip);

/// Gives their joints to the parts that are hands: thin and slender, and reaching out from the centre of a dial.
void find_hands(const Workshop& workshop, std::span<Component> parts);

/// Whether these shells are the blades of one rotor: slender, and pointing away from a hub that they nearly reach.
bool are_blades(const Workshop& workshop, std::span<const int> shells);

/// In a merged mesh: equal shells that stand evenly round an axis, each set with its hub.
std::vector<Component> loose_blades(const Workshop& workshop, std::vector<bool> taken);

}  // namespace sinew::machine
