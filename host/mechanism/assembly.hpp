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

}  // namespace sinew::mechanism
