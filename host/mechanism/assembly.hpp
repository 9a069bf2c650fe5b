// From shells to a tree of parts.
#pragma once

#include "workshop.hpp"

namespace sinew::machine {

struct Assembly {
    std::vector<Component> parts;  ///< Wheels and pistons have their roles, and the rest have none yet.
    int root = 0;
    bool rolls = false;  ///< It stands on wheels.
};

Assembly assemble(const Workshop& workshop, std::span<const SceneObject> objects);

/// The spots of either part that touch the other. If they do not touch, the one spot that comes nearest.
std::vector<Spot> contact_between(const Workshop& workshop, const Component& a, const Component& b);

}  // namespace sinew::machine
