// Symmetric weights for a symmetric body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/coarse_weights.hpp"

namespace sinew {

inline constexpr std::uint32_t no_twin = 0xFFFFFFFF;

/// Images in the plane x = 0. With no points, it changes nothing.
struct Mirror {
    std::vector<std::uint32_t> bones;   ///< For each bone, its twin: itself in the middle, or `no_twin`.
    std::vector<std::uint32_t> points;  ///< The same for each of the surface's points.
};

std::vector<std::uint32_t> twin_bones(std::span<const Bone> bones);

/// Empty if the body is not symmetric.
std::vector<std::uint32_t> twin_points(const Surface& surface);

/// Gives each node the mean of its weights and its image's, so that the two halves agree where they meet. Skin that
/// is held by a bone with no twin is left alone.
void even_out(const Mirror& mirror, CoarseWeights& coarse);

/// Copies the weights of each point with x > 0 to its twin, where they differ only as two interpolations do.
void copy_across(const Mirror& mirror, const Surface& surface, std::span<const Bone> bones, Weights& weights);

}  // namespace sinew
