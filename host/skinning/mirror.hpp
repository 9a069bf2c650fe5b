// Mirroring of weights on a symmetric body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/coarse_weights.hpp"

namespace sinew {

inline constexpr std::uint32_t no_mirror = 0xFFFFFFFF;

/// Correspondences across the plane x = 0. The graph holds those of the points.
struct Mirror {
    /// For each bone, its mirror: itself on the centre line, or `no_mirror`. If it is empty, mirroring does nothing.
    std::vector<std::uint32_t> bones;
};

std::vector<std::uint32_t> mirror_bones(std::span<const Bone> bones);

/// Averages each node's weights with those of its mirror, so that the halves agree at the centre. Weights on unmatched
/// bones are unchanged.
void symmetrise(const Mirror& mirror, CoarseWeights& coarse);

}  // namespace sinew
