// Joints that the user has placed.
#pragma once

#include <optional>
#include <span>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// Moves each joint that has a pin exactly there, and fits the others around them. Elbows, knees and the joints along
/// a chain keep their spacing between their neighbours. Any other joint was found from the mesh and stays, unless its
/// parent moved so far that it cannot be right either. All is in the body's space; `pins` is indexed by joint.
Skeleton with_pins(const Skeleton& skeleton, std::span<const std::optional<Vec3>> pins, const Volume& volume);

}  // namespace sinew
