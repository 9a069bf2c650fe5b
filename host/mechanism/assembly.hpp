// From shells to a tree of parts.
#pragma once

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

struct Assembly {
    std::vector<MachinePart> parts;  ///< Only wheels, loose rotors and pistons have roles at this stage.
    int root = 0;
    bool has_wheels = false;
};

Assembly assemble(const ShellSet& model, std::span<const SceneObject> objects);

/// Whether `part` is `ancestor` or one of its descendants.
bool is_descendant(const Assembly& assembly, const MachinePart& part, const MachinePart& ancestor);

/// Merges each detail into the part that it is attached to. `parts` is sorted largest first.
void merge_fixed_details(const ShellSet& model, std::vector<MachinePart>& parts);

/// Pairs of coaxial slender shells, one inside the other: each barrel, followed by its rod. Pivots are at the outer
/// ends, and targets are indices into the result.
std::vector<MachinePart> piston_halves(const ShellSet& model, const std::vector<bool>& assigned);

}  // namespace sinew::mechanism
