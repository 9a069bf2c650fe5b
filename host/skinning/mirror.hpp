// Mirroring of weights on a symmetric body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/coarse_weights.hpp"

namespace sinew {

inline constexpr std::uint32_t no_mirror = 0xFFFFFFFF;

/// Correspondences across the plane x = 0. If `points` is empty, mirroring does nothing.
struct Mirror {
    std::vector<std::uint32_t> bones;   ///< For each bone, its mirror: itself on the centre line, or `no_mirror`.
    std::vector<std::uint32_t> points;  ///< The same for each of the surface's points.
};

std::vector<std::uint32_t> mirror_bones(std::span<const Bone> bones);

/// Empty if the body is not symmetric.
std::vector<std::uint32_t> mirror_points(const Surface& surface);

/// Averages each node's weights with those of its mirror, so that the halves agree at the centre. Weights on unmatched
/// bones are unchanged.
void symmetrise(const Mirror& mirror, CoarseWeights& coarse);

/// Copies the weights of each point with x > 0 to its mirror, where they differ only by interpolation error.
void copy_mirrored(const Mirror& mirror, const Surface& surface, std::span<const Bone> bones, Weights& weights);

}  // namespace sinew
