#pragma once

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

/// Pairs of coaxial slender shells, one inside the other: each barrel, followed by its rod. Pivots are at the outer
/// ends, and targets are indices into the result.
std::vector<MachinePart> piston_halves(const ShellSet& model, const std::vector<bool>& assigned);

}  // namespace sinew::mechanism
