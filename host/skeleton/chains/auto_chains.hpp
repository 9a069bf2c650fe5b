// Chains for the long hair, capes, skirts, coat tails and loose belts of a biped, which nobody has to name.
#pragma once

#include <functional>

#include "skeleton/chains/part_chain.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

struct AutoChainRules {
    std::vector<std::uint32_t> kept_points;  ///< Of the surface: those that the user has bound some other way.
    std::vector<std::string> left_out;       ///< Parts that are to get no chains, such as "skirt".
    /// Whether a skeleton is still allowed. A part gets all its chains or none.
    std::function<bool(const Skeleton&)> fits;
};

/// Adds joints to `skeleton`. It and `stance` are in the body's space.
std::vector<PartChain> add_auto_chains(Skeleton& skeleton, const Mesh& mesh, const VoxelizedMesh& body,
                                       const Stance& stance, const AutoChainRules& rules);

}  // namespace sinew
