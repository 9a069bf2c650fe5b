// A chain of joints for a part that hangs from the body: a cape, a coat, a braid or a cable.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rig/t_pose.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// Where the skin of a part lies along its chain.
struct PartChain {
    int pair = 0;                       ///< In its joints' roles: 2 for "chain_2_1".
    std::vector<std::uint32_t> points;  ///< Of the surface.
    std::vector<float> shares;          ///< For each of those, from 0 where the part is held to 1 at its free end.
};

/// Adds the joints "chain_NUMBER_1" onward to `skeleton`, which is in the body's space: `joints` of them, or with 0
/// as many as the part's length calls for. Returns nothing to bind if the part has no whole triangle.
PartChain add_part_chain(Skeleton& skeleton, const Surface& surface, const Stance& stance,
                         std::vector<std::uint32_t> part, int number, int joints);

/// Whether the joint is one that `add_part_chain` made. The binder must give those no skin.
bool is_chain_joint(const Joint& joint);

/// Hands the part's skin to whichever joints of its chain `skeleton` still has, fading in from the weights that it has
/// where it is held. `weights` has a row for each point of the mesh.
void bind_part_chain(const PartChain& chain, const Skeleton& skeleton, const Surface& surface, Weights& weights);

}  // namespace sinew
