// Distances from skin to bones, and between bones along the skeleton.
#pragma once

#include "kernels/bleeding/bone_query.hpp"
#include "quality/pose_test/skinned_surface.hpp"

namespace sinew {

/// Holds a reference to its argument.
class BoneDistances {
public:
    explicit BoneDistances(const SkinnedSurface& skinned);

    [[nodiscard]] BonePoint closest(int joint, std::size_t point) const;

    /// The lowest-cost point on any of `joints`, or `best` if none is lower.
    [[nodiscard]] BonePoint nearest(std::span<const int> joints, std::size_t point, BonePoint best) const;

    /// The distance along the skeleton.
    [[nodiscard]] float path_length(const BonePoint& from, const BonePoint& to) const;

    /// The same, except that if one bone is an ancestor of the other, only the bones between them count.
    [[nodiscard]] float chain_length(const BonePoint& from, const BonePoint& to) const;

private:
    const SkinnedSurface& skinned_;
    Csr<Vec3> ends_;                              ///< For each joint, the tails of its segments.
    std::vector<std::pair<Vec3, float>> bounds_;  ///< For each joint, a bounding sphere of its segments.
};

}  // namespace sinew
