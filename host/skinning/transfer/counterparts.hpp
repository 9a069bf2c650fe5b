#pragma once

#include <span>
#include <vector>

#include "core/bvh.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// Where parts overlap, the nearest place may be on the wrong one, and a helmet's rim would follow the shoulder. So
/// if a shell of the new surface is another version of one old shell, this moves its footholds onto that shell,
/// wherever it is nearly as near. `feet` has one for each of `points`, on `old_triangles`, which are not welded.
void prefer_counterparts(const Surface& old_surface, std::span<const Vec3> old_points,
                         std::span<const Triangle> old_triangles, const Surface& surface, std::span<const Vec3> points,
                         std::vector<ClosestPoint>& feet);

}  // namespace sinew
