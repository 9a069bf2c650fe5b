// A chain of joints for a part that hangs from the body: a cape, a coat, a braid or a cable.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rig/role.hpp"
#include "rig/t_pose.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// Where a point lies on one chain.
struct ChainPlace {
    int pair = 0;      ///< In the chain's roles: 2 for "chain_2_1".
    float share = 0;   ///< From 0 where the part is held to 1 at the chain's end.
    float weight = 0;  ///< How much of the point follows it.
};

/// Where the skin of a part lies along its chain, or between two of several.
struct PartChain {
    BodyPart part = BodyPart::chain;
    std::vector<std::uint32_t> points;              ///< Of the surface.
    std::vector<std::array<ChainPlace, 2>> places;  ///< For each of those. Its weights sum to at most 1.
};

/// Adds the joints "chain_NUMBER_1" onward to `skeleton`, which is in the body's space: `joints` of them, or with 0
/// as many as the part's length calls for. Returns nothing to bind if the part has no whole triangle.
PartChain add_part_chain(Skeleton& skeleton, const Surface& surface, const Stance& stance,
                         std::vector<std::uint32_t> part, int number, int joints);

/// Whether the joint is of a chain for something that hangs from the body.
bool is_chain_joint(const Joint& joint);

/// Whether the joint takes its skin from one of these parts. The binder must give it none.
bool is_bound_by(std::span<const PartChain> chains, const Joint& joint);

/// Hands the part's skin to whichever joints of its chain `skeleton` still has, fading in from the weights that it has
/// where it is held. `weights` has a row for each point of the mesh.
void bind_part_chain(const PartChain& chain, const Skeleton& skeleton, const Surface& surface, Weights& weights);

}  // namespace sinew
