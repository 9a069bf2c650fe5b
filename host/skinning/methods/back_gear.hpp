// Capes, packs and quivers, which hang from the shoulders however far down the back they reach.
#pragma once

#include "skinning/coarse_weights.hpp"

namespace sinew {

/// Gives the chest every shell that lies behind a biped's back and reaches up to its shoulders. It goes by the joints'
/// roles, and does nothing without them.
void hang_back_gear(const Skeleton& skeleton, const Surface& surface, CoarseWeights& coarse);

}  // namespace sinew
