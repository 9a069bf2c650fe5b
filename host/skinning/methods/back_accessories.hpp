// Capes, packs and quivers, which follow the chest however far down the back they reach.
#pragma once

#include "skinning/coarse_weights.hpp"

namespace sinew {

/// Binds to the chest each shell that lies behind a biped's back and reaches up to its shoulders. Does nothing if the
/// joints have no roles.
void bind_back_accessories(const Skeleton& skeleton, const Surface& surface, CoarseWeights& coarse);

}  // namespace sinew
