// One skeleton from many fits of one body.
#pragma once

#include <span>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The joints of the fit that is most like the others, each moved to the middle of its places in the fits that agree
/// about it. What is symmetric in that fit stays so. All is in the body's space, and there is at least one fit.
Skeleton consensus_of(std::span<const Skeleton> fits, const Volume& volume);

}  // namespace sinew
