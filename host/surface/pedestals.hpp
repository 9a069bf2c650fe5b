// Pedestals and ground planes.
#pragma once

#include <vector>

#include "surface/surface.hpp"

namespace sinew {

/// A candidate pedestal or ground plane. Only the shape of the figure above it can tell it from a hem or a shoe.
struct Base {
    std::vector<bool> points;  ///< For each point of the mesh.
    bool broad = false;        ///< Far wider than it is high.
    bool fused = false;        ///< It is connected to the figure.
};

/// Candidates are the geometry under each wide horizontal face, and the lowest shell if the others rest on it.
/// `surface` is the whole mesh's, and `up` is a world axis.
std::vector<Base> find_bases(const Mesh& mesh, const Surface& surface, Vec3 up);

}  // namespace sinew
