// The question that the default method puts to the backend. The trainer's samples are made with the same.
#pragma once

#include "kernels/features/sources.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {

/// For the bones and graph of `coarse`, with the built-in network. `skeleton` gives only the roles. Shells that have no
/// node are left out, so the query numbers them afresh.
SourceQuery source_query(const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                         const CoarseWeights& coarse);

}  // namespace sinew
