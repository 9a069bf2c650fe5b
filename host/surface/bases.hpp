// Pedestals and ground planes.
#pragma once

#include <vector>

#include "surface/surface.hpp"

namespace sinew {

/// What the rest of a model may be standing on. Only the shape of that rest can tell a pedestal from a hem or a shoe.
struct Base {
    std::vector<bool> points;  ///< For each point of the mesh.
    bool broad = false;        ///< Far wider than it is high.
    bool fused = false;        ///< It shares a shell with what stands on it.
};

/// All that lies under a wide, level top; and the lowest shell, of any shape, if the others stand on it. `surface` is
/// the whole mesh's, and `up` is an axis of the world.
std::vector<Base> find_bases(const Mesh& mesh, const Surface& surface, Vec3 up);

}  // namespace sinew
