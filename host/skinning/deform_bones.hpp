// The deform bones of an artist's skeleton.
#pragma once

#include <vector>

#include "skinning/bones.hpp"

namespace sinew {

/// Like `make_bones`, but controls and floor-level roots get no bone, and twist joints get a section of their parent's.
std::vector<Bone> deform_bones(Backend& backend, const Skeleton& skeleton, const Surface& surface,
                               const Volume& volume);

}  // namespace sinew
