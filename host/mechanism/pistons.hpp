#pragma once

#include "mechanism/workshop.hpp"

namespace sinew::machine {

/// Pairs of slender shells of which one runs into the other: each barrel, and then its rod. Their pivots are their
/// far ends, and their targets count from the first.
std::vector<Component> piston_halves(const Workshop& workshop, const std::vector<bool>& taken);

}  // namespace sinew::machine
