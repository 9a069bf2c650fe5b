#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// A joint at rest. Its position and orientation are absolute, not relative to its parent.
struct Joint {
    std::string name;
    std::string role;  ///< What it is in the body, whatever it is called. Empty when that is not known.
    int parent = -1;   ///< An earlier joint, or -1 for a root.
    Vec3 position;
    Quat orientation;         ///< In skeletons that sinew makes, +Y runs along the bone and X is the hinge.
    std::optional<Vec3> tip;  ///< Where the bone ends. Without one, it runs to each of its children.
    bool deforms = true;      ///< False for a joint that must take no skin, such as a root on the floor.
};

/// Parents come before their children.
struct Skeleton {
    std::vector<Joint> joints;
};

}  // namespace sinew
