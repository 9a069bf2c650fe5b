// Handles, bolts, bands and other details that move with a larger part.
#pragma once

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

/// Merges each detail into the part that it is attached to. `parts` is sorted largest first.
void merge_fixed_details(const ShellSet& model, std::vector<MachinePart>& parts);

}  // namespace sinew::mechanism
