// Measuring a joint's fold on the CPU.
#pragma once

#include <span>

#include "kernels/skin/trials.hpp"

namespace sinew::cpu {

/// The triangles that deform when one joint rotates, as a mesh of their own.
struct FoldRegion {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;
    std::span<const float> subtree_weights;      ///< For each point.
    std::span<const Surroundings> surroundings;  ///< Likewise.
};

/// Only the site's position and direction count.
Fold fold_of(const FoldRegion& region, const FoldSite& site);

/// As `MeasuredFold::noise`.
float noise_of(const FoldRegion& region, const Fold& fold);

}  // namespace sinew::cpu
