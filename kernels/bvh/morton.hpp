// Triangles along a Morton curve, and the tree that splits them where their codes first differ (Lauterbach and others,
// 2009).
#pragma once

#include <cfloat>

#include "kernels/bvh_view.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

inline constexpr std::uint32_t faces_per_leaf = 4;
inline constexpr int morton_axis_bits = 10;

SINEW_HD inline Vec3 triangle_centre(const Vec3* points, Triangle t) {
    return (points[t.a] + points[t.b] + points[t.c]) / 3;
}

/// Quantises a coordinate in [0, 1] to ten bits and interleaves them with pairs of zeros.
SINEW_HD inline std::uint32_t spread_bits(float coordinate) {
    constexpr float cells = 1 << morton_axis_bits;
    const float scaled = coordinate * cells, raised = scaled > 0 ? scaled : 0;
    auto bits = static_cast<std::uint32_t>(raised < cells - 1 ? raised : cells - 1);
    bits = (bits | bits << 16U) & 0x30000FFU;
    bits = (bits | bits << 8U) & 0x300F00FU;
    bits = (bits | bits << 4U) & 0x30C30C3U;
    return (bits | bits << 2U) & 0x9249249U;
}

/// Maps the box of a mesh's triangle centres onto the curve.
class MortonCurve {
public:
    SINEW_HD explicit MortonCurve(const Extent& centres)
        : low_(centres.low), side_(fmaxf(centres.longest_side(), FLT_MIN)) {}

    /// The centre's code above the triangle's index, so no two are equal.
    [[nodiscard]] SINEW_HD std::uint64_t key(Vec3 centre, std::uint32_t triangle) const {
        const Vec3 at = (centre - low_) / side_;
        return std::uint64_t{spread_bits(at.x) | spread_bits(at.y) << 1U | spread_bits(at.z) << 2U} << 32U | triangle;
    }

private:
    Vec3 low_;
    float side_;
};

/// Where the highest bit that differs among two or more ascending keys changes.
template <typename KeyAt>
SINEW_HD std::uint32_t morton_split(const KeyAt& key_at, std::uint32_t begin, std::uint32_t end) {
    const std::uint64_t first = key_at(begin), last = key_at(end - 1);
    std::uint32_t low = begin, high = end - 1;
    while (high - low > 1) {
        const std::uint32_t middle = low + (high - low) / 2;
        const std::uint64_t key = key_at(middle);
        const bool before = (key ^ first) < (key ^ last);
        low = before ? middle : low;
        high = before ? high : middle;
    }
    return high;
}

/// `groups` is null, or labels each point.
SINEW_HD inline BvhFace face_of(const Vec3* points, const Triangle* triangles, const std::uint32_t* groups,
                                std::uint64_t key) {
    const auto index = static_cast<std::uint32_t>(key);
    const Triangle t = triangles[index];
    return {points[t.a], points[t.b], points[t.c], index, groups == nullptr ? 0 : groups[t.a]};
}

SINEW_HD inline Extent extent_of(const BvhFace& face) {
    return {lowest(face.a, lowest(face.b, face.c)), highest(face.a, highest(face.b, face.c))};
}

}  // namespace sinew
