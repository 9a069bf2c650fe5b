// Self-intersection of a posed mesh.
#pragma once

#include "quality/pose_test/joint_distortion.hpp"

namespace sinew {

/// The search in each of the poses, and last at rest.
IntersectionSearch intersection_search(const SkinnedSurface& skinned, std::span<const Pose> poses);

/// The triangles that intersect another in this pose but not at rest, where layers of clothing often do. `bits` is the
/// result of an `intersection_search`.
std::vector<std::uint32_t> newly_intersecting(const SkinnedSurface& skinned, std::span<const std::uint32_t> bits,
                                              std::size_t pose);

}  // namespace sinew
