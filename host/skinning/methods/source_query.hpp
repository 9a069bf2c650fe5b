// The question that the default method puts to the backend, and the equations that its answer gives. The trainer's
// samples are made by the same two steps.
#pragma once

#include <span>

#include "kernels/features/sources.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {

/// For the bones and graph of `coarse`, with the built-in network. `skeleton` gives only the roles. Shells that have no
/// node are left out, so the query numbers them afresh.
SourceQuery source_query(const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                         const CoarseWeights& coarse);

/// The `diffusion_system` of the sources and springs that act on each node.
LinearSystem source_system(const CoarseWeights& coarse, std::span<const NodeSources> nodes);

}  // namespace sinew
