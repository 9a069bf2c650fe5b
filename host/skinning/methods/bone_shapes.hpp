// What the weight network is told of each bone, whatever the node.
#pragma once

#include <span>

#include "kernels/features/sources.hpp"
#include "skinning/bones.hpp"

namespace sinew {

/// Sets the query's bones and segments. `skeleton` gives only the roles, and need have none.
void describe_bones(const Surface& surface, const Volume& volume, const Skeleton& skeleton, std::span<const Bone> bones,
                    SourceQuery& query);

}  // namespace sinew
