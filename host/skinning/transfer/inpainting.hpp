// Filling in the weights of a surface on which only some points have them.
#pragma once

#include <limits>
#include <span>

#include "core/weight_rows.hpp"
#include "kernels/backend.hpp"

namespace sinew {

/// The pull of a point that keeps its row exactly.
inline constexpr float pinned = std::numeric_limits<float>::infinity();

/// Replaces each row that is not pinned by the solution of (L + A P) W = A P R, where L is the surface's Laplacian, A
/// its areas, P the `pulls` and R the rows. A pull of 1 / d² thus blurs a row over a length d, and a pull of 0 ignores
/// it. Every connected piece needs some pull.
void inpaint(Backend& backend, std::span<const Vec3> points, std::span<const Triangle> triangles,
             std::span<const float> pulls, WeightRows& rows);

}  // namespace sinew
