// Where a posed skin cuts itself.
#pragma once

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
    /// A branch's first child follows it. A leaf has no `second`.
    struct Node {
        std::uint32_t begin = 0, end = 0, second = 0;
    };
    std::uint32_t grow(std::uint32_t begin, std::uint32_t end, std::span<const Vec3> centres);

    /// Marks the triangles that cut another. `bodies` labels each point that moves rigidly, and is -1 for the rest:
    /// two triangles of one body cannot newly meet.
    [[nodiscard]] std::vector<bool> crossings(std::span<const Vec3> points, std::span<const int> bodies) const;

    const Subject& subject_;
    std::vector<std::uint32_t> order_;
    std::vector<Node> nodes_;
    std::vector<bool> at_rest_;
};

}  // namespace sinew
