// Self-intersection of a posed mesh.
#pragma once

#include "core/bvh.hpp"
#include "quality/pose_test/skinned_surface.hpp"

namespace sinew {

/// Builds a BVH once, and refits it for each pose. Holds a reference to its argument.
class SelfIntersections {
public:
    explicit SelfIntersections(const SkinnedSurface& skinned);

    /// The triangles that intersect another in this pose but not at rest, where layers of clothing often do.
    [[nodiscard]] std::vector<std::uint32_t> newly_intersecting(std::span<const Vec3> posed,
                                                                std::span<const Affine> skinning_matrices) const;

private:
    /// Marks the intersecting triangles. `bodies` labels each point that moves rigidly, and is -1 for the rest. Pairs
    /// within one rigid body are skipped.
    [[nodiscard]] std::vector<bool> intersecting(std::span<const Vec3> points, std::span<const int> bodies) const;

    const SkinnedSurface& skinned_;
    Bvh bvh_;
    std::vector<bool> at_rest_;
};

}  // namespace sinew
