// Weight inpainting: solving for the weights where only some points have them.
#pragma once

#include <limits>
#include <span>

#include "core/weight_rows.hpp"
#include "kernels/handles.hpp"

namespace sinew {

/// The stiffness of a point that keeps its row exactly.
inline constexpr float pinned = std::numeric_limits<float>::infinity();

/// Replaces each row that is not pinned by the solution of (L + A P) W = A P R, where L is the cotangent Laplacian, A
/// the areas, P the `stiffness` and R the rows. A stiffness of 1 / d² blurs a row over a distance d, and 0 ignores it.
/// Every connected component needs some stiffness.
void inpaint(Backend& backend, std::span<const Vec3> points, std::span<const Triangle> triangles,
             std::span<const float> stiffness, WeightRows& rows);

}  // namespace sinew
