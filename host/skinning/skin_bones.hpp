// Which joints of an artist's skeleton are meant to take skin, and along what lines.
#pragma once

#include <vector>

#include "skinning/bones.hpp"

namespace sinew {

/// As `make_bones`, but controls and a root on the floor get no bone, and twist joints get part of their parent's.
std::vector<Bone> skin_bones(Backend& backend, const Skeleton& skeleton, const Surface& surface, const Volume& volume);

}  // namespace sinew
