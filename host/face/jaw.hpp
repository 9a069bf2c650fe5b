// The skin that a jaw moves. Its bone says all that is needed: it runs through the mouth, from the hinge to the lips.
#pragma once

#include <optional>
#include <vector>

#include "sinew/weights.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// The map from a jaw's space to the body's. The hinge is the origin, the lips are at (0, 0, 1), and +X is left.
Affine jaw_space(Vec3 hinge, Vec3 lips, Vec3 left);

/// That of the skeleton's jaw, if it has one that ends at a tip.
std::optional<Affine> jaw_space(const Skeleton& skeleton);

/// For each point of the surface.
struct JawSkin {
    std::vector<bool> lower;     ///< Whether it is below the mouth.
    std::vector<float> weights;  ///< How much of the jaw's motion it follows.
    std::vector<bool> loose;     ///< Whether it is on a small shell by the mouth, such as a tooth or a tongue.
};

/// Lips that are one surface are taken to meet `bias` jaw lengths below the bone.
JawSkin jaw_skin(const VoxelizedMesh& body, const Affine& jaw, float bias = 0);

/// Replaces the weights of the skeleton's jaw, in the surface's `weights`. The skeleton is in the body's space.
void bind_jaw(const VoxelizedMesh& body, const Skeleton& skeleton, Weights& weights);

}  // namespace sinew
