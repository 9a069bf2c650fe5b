// From shells to a tree of parts.
#pragma once

#include "mechanism/workshop.hpp"

namespace sinew::machine {

struct Assembly {
    std::vector<Component> parts;  ///< Wheels, loose blades and pistons have their roles, and the rest have none yet.
    int root = 0;
    bool rolls = false;  ///< It stands on wheels.
};

Assembly assemble(const Workshop& workshop, std::span<const SceneObject> objects);

/// Whether `part` is `holder` or is below it in the tree.
bool hangs_from(const Assembly& assembly, const Component& part, const Component& holder);

}  // namespace sinew::machine
