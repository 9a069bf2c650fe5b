// Estimation of bone tails, which glTF does not store.
#pragma once

#include <span>

#include "skinning/bones.hpp"

namespace sinew {

/// Improves on the segments from `make_bones` for joints without a tip that have no child or several.
void guess_tails(Backend& backend, const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones);

}  // namespace sinew
