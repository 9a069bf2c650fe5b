// Capes, packs and quivers, which follow the chest however far down the back they reach.
#pragma once

#include "kernels/features/sources.hpp"
#include "skinning/skin_graph.hpp"

namespace sinew {

/// Makes the chest the only candidate of each shell that lies behind a biped's back and reaches up to its shoulders.
/// Does nothing if the joints have no roles.
void pin_back_accessories(const Skeleton& skeleton, std::span<const Bone> bones, const SkinGraph& graph,
                          SourceQuery& query);

}  // namespace sinew
