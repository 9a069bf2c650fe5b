// Weights for what a figure holds and wears. Each function corrects a solution, in the body's space, and goes by roles.
#pragma once

#include "sinew/weights.hpp"
#include "skeleton/equipment/held_things.hpp"
#include "skinning/coarse_weights.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// Which kinds of worn gear to bind.
struct WornKinds {
    bool on_back = true;  ///< Packs, quivers and slung weapons, to the spine; scabbards and bags, to the hips.
    bool others = true;   ///< Pauldrons, to the shoulder; helmets, hair and teeth, to the head.
};

void bind_worn_gear(const VoxelizedMesh& body, const Skeleton& skeleton, WornKinds kinds, CoarseWeights& coarse);

/// Each held thing goes to its socket, or else to its hand or forearm, and the skin that it is fused to stays behind.
/// `weights` are the surface's, as below.
void bind_held_things(const VoxelizedMesh& body, const Skeleton& skeleton, std::span<const HeldThing> things,
                      Weights& weights);

/// An inside-out shell that lies on the skin, as a toon outline does, takes the skin's weights.
void bind_outline_shells(const Surface& surface, Weights& weights);

}  // namespace sinew
