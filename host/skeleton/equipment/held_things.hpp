// What a figure holds in a hand or wears on a forearm, whether it is a shell of its own or fused to the body.
#pragma once

#include <cstdint>
#include <vector>

#include "skeleton/equipment/body_model.hpp"
#include "skeleton/label/labels.hpp"
#include "surface/surface_cut.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// In the body's space.
struct HeldThing {
    ArmModel arm;
    int carrier = 0;                    ///< The hand's joint, or for a shield the forearm's.
    Vec3 grip, tip;                     ///< Where it is held, and its far end.
    std::vector<std::uint32_t> points;  ///< Of the surface.
    std::vector<BoundaryEdge> bridges;  ///< Where it is fused to anything but that arm.
    bool fused_to_hand = false;
};

/// At most one for each side. The skeleton is in the body's space, and has roles. The network's `tokens`
/// find what the capsules cannot, such as a shield that the arm was fitted into. There may be none.
std::vector<HeldThing> find_held_things(const VoxelizedMesh& body, const Skeleton& skeleton,
                                        std::span<const skeleton::TokenLabel> tokens);

/// Likewise for a finished skeleton. The network runs only if it has a socket, or the capsules show a thing.
std::vector<HeldThing> find_held_things(Backend& backend, const VoxelizedMesh& body, const Skeleton& skeleton);

bool has_socket(const Skeleton& skeleton);

/// The skeleton with a socket for each held thing. A hand that is fused to one loses its fingers, unless they are kept.
Skeleton with_sockets(const VoxelizedMesh& body, Skeleton skeleton, std::span<const skeleton::TokenLabel> tokens,
                      bool keep_fingers);

}  // namespace sinew
