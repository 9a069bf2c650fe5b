// A skeleton as lines: which bone a piece of skin lies on, and how far apart two bones are along the skeleton.
#pragma once

#include "quality/pose_test/subject.hpp"

namespace sinew {

/// A place on a bone, as seen from a point of the skin.
struct BoneSpot {
    int joint = -1;
    Vec3 place;
    float gap = Box::far;
    float cost = Box::far;  ///< The gap, made longer for a bone that lies before the skin and not behind it.
};

/// It borrows the subject.
class BoneLines {
public:
    explicit BoneLines(const Subject& subject);

    [[nodiscard]] BoneSpot spot(int joint, std::size_t point) const;

    /// The spot of least cost on one of `joints`, or `best` if none has less.
    [[nodiscard]] BoneSpot nearest(std::span<const int> joints, std::size_t point, BoneSpot best) const;

    /// The length of the way along the skeleton.
    [[nodiscard]] float way(const BoneSpot& from, const BoneSpot& to) const;

    /// Likewise; but if one bone carries the other, only the bones between them count.
    [[nodiscard]] float between(const BoneSpot& from, const BoneSpot& to) const;

private:
    const Subject& subject_;
    Csr<Vec3> ends_;                              ///< For each joint, where each of its lines ends.
    std::vector<std::pair<Vec3, float>> bounds_;  ///< For each joint, a ball that holds its lines.
    std::vector<Vec3> normals_;                   ///< For each point.
};

}  // namespace sinew
