// The deform bones of an artist's skeleton, which has controls too, and in glTF no tails.
#pragma once

#include <span>
#include <vector>

#include "skinning/bones.hpp"

namespace sinew {

/// Like `make_bones`, but controls and floor-level roots get no bone, and twist joints get a section of their parent's.
std::vector<Bone> deform_bones(Backend& backend, const Skeleton& skeleton, const Surface& surface,
                               const Volume& volume);

/// Clears `deforms` on controls, floor-level roots and end markers. Controls with no bone below them are also
/// unparented, so that no bone points at them. Joints with roles are unchanged, as is a skeleton that would be left
/// without bones.
Skeleton without_controls(const Skeleton& skeleton, const Surface& surface, const Volume& volume);

/// Improves on the segments from `make_bones` for joints without a tip that have no child or several.
void guess_tails(Backend& backend, const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones);

}  // namespace sinew
