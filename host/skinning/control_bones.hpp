// Detection of control bones: joints that animators use, but that should not deform the mesh.
#pragma once

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// Clears `deforms` on controls, floor-level roots and end markers. Controls with no bone below them are also
/// unparented, so that no bone points at them. Joints with roles are unchanged, as is a skeleton that would be left
/// without bones.
Skeleton without_controls(const Skeleton& skeleton, const Surface& surface, const Volume& volume);

}  // namespace sinew
