// Cutting a body into a solid for each coupling.
#pragma once

#include "couplings.hpp"

namespace sinew::print {

/// Solid 0 is the trunk, and solid k + 1 begins at coupling k.
struct Segments {
    std::vector<Hull> hulls;
    std::vector<int> parents;  ///< For each coupling, the solid that holds its socket.
};

/// `joints` gives the joint that moves each cell at the body's surface, and -1 elsewhere.
Segments cut_segments(const Block& body, std::span<const int> joints, const Puppet& puppet,
                      std::span<const Coupling> couplings);

}  // namespace sinew::print
