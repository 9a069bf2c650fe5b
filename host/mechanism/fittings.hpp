// Handles, bolts, bands and other things that only go along with a part.
#pragma once

#include "mechanism/workshop.hpp"

namespace sinew::machine {

/// Gives the shells of each fitting to the part that it is on, and removes it. `parts` has the largest first.
void absorb_fittings(const Workshop& workshop, std::vector<Component>& parts);

}  // namespace sinew::machine
