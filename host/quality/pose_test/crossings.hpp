// Where a posed skin cuts itself.
#pragma once

#include "core/bvh.hpp"
#include "quality/pose_test/subject.hpp"

namespace sinew {

/// A tree of boxes over a subject's triangles, made once and fitted to each pose. It borrows the subject.
class CrossingFinder {
public:
    explicit CrossingFinder(const Subject& subject);

    /// The triangles that cut another in this pose, and cut none at rest: layers of clothes often do.
    [[nodiscard]] std::vector<std::uint32_t> new_crossings(std::span<const Vec3> posed,
                                                           std::span<const Affine> motions) const;

private:
    /// Marks the triangles that cut another. `bodies` labels each point that moves rigidly, and is -1 for the rest:
    /// two triangles of one body cannot newly meet.
    [[nodiscard]] std::vector<bool> crossings(std::span<const Vec3> points, std::span<const int> bodies) const;

    const Subject& subject_;
    Bvh bvh_;
    std::vector<bool> at_rest_;
};

}  // namespace sinew
