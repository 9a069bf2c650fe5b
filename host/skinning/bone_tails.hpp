// Where bones end, which glTF does not store.
#pragma once

#include <span>

#include "skinning/bones.hpp"

namespace sinew {

/// Finds better segments than `make_bones` does for the joints that have no tip, and no child or several.
void guess_tails(Backend& backend, const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones);

}  // namespace sinew
