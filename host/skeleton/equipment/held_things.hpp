// What a figure holds in a hand or wears on a forearm, whether it is a shell of its own or fused to the body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skeleton/label/labels.hpp"
#include "surface/surface_cut.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// In the body's space. It names no joint, so it outlasts the edits of a skeleton.
struct HeldThing {
    int side = 0;
    bool on_forearm = false;            ///< As a shield is. Anything else is in the hand.
    Vec3 grip, tip;                     ///< Where it is held, and its far end.
    std::vector<std::uint32_t> points;  ///< Of the surface.
    std::vector<std::uint32_t> fist;    ///< Those of the hand that must keep their place on it.
    std::vector<BoundaryEdge> bridges;  ///< Where it is fused to anything but that arm.
    bool fused_to_hand = false;
};

/// At most one for each side. The skeleton is in the body's space, and has roles. The network's `tokens`
/// find what the capsules cannot, such as a shield that the arm was fitted into. There may be none.
std::vector<HeldThing> find_held_things(const VoxelizedMesh& body, const Skeleton& skeleton,
                                        std::span<const skeleton::TokenLabel> tokens);

/// Likewise for a skeleton from a file. The network runs only if it has a socket.
std::vector<HeldThing> find_held_things(Backend& backend, const VoxelizedMesh& body, const Skeleton& skeleton);

bool has_socket(const Skeleton& skeleton);

/// Finds the held things and gives each a socket. Unless the arms are kept as they are, one that was fitted on into
/// its thing is shortened, and a hand that is fused to its thing loses its fingers.
std::vector<HeldThing> add_sockets(Skeleton& skeleton, const VoxelizedMesh& body,
                                   std::span<const skeleton::TokenLabel> tokens, bool keep_arms, bool keep_fingers);

}  // namespace sinew
