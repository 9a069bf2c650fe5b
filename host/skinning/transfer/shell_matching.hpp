#pragma once

#include <span>
#include <vector>

#include "core/bvh.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// Where shells overlap, the closest point may be on the wrong one, so that a helmet's rim follows the shoulder. If a
/// new shell matches one old shell, this moves its closest points onto that shell wherever it is almost as near.
/// `closest` has an entry for each of `points`, on the unwelded `old_triangles`.
void prefer_matching_shells(const Surface& old_surface, std::span<const Vec3> old_points,
                            std::span<const Triangle> old_triangles, const Surface& surface,
                            std::span<const Vec3> points, std::vector<ClosestPoint>& closest);

}  // namespace sinew
