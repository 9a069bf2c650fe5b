// Where parts touch.
#pragma once

#include <map>

#include "mechanism/workshop.hpp"

namespace sinew::machine {

/// The spot of `a` that is nearest to `b`, and how far it is.
std::pair<Spot, float> closest_spot(const Lump& a, const Lump& b);

/// For each part, the area over which it touches each other.
std::vector<std::map<int, float>> contact_areas(const Workshop& workshop, std::span<const Component> parts);

/// The spots of either part that touch the other. If they do not touch, the one spot that comes nearest.
std::vector<Spot> contact_between(const Workshop& workshop, const Component& a, const Component& b);

/// The spread of the closest of those spots.
Spread grip_between(const Workshop& workshop, const Component& a, const Component& b);

/// The shells of `a` that touch `b`.
std::vector<int> shells_touching(const Workshop& workshop, const Component& a, const Component& b);

}  // namespace sinew::machine
