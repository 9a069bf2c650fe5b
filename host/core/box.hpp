#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "kernels/vec_math.hpp"

namespace sinew {

/// An axis-aligned box, empty until a point is added.
struct Box {
    static constexpr float far = std::numeric_limits<float>::max();
    Vec3 low{far, far, far}, high{-far, -far, -far};

    void add(Vec3 point) {
        low = lowest(low, point);
        high = highest(high, point);
    }
    void add(const Box& other) {
        low = lowest(low, other.low);
        high = highest(high, other.high);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Vec3 size() const { return high - low; }
    [[nodiscard]] Vec3 centre() const { return low * 0.5F + high * 0.5F; }
    [[nodiscard]] float longest_side() const { return std::max({size().x, size().y, size().z}); }
    [[nodiscard]] Vec3 closest_point(Vec3 point) const { return highest(low, lowest(point, high)); }
    [[nodiscard]] bool contains(Vec3 point) const { return overlaps({point, point}); }
    [[nodiscard]] bool overlaps(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
               low.z <= other.high.z && other.low.z <= high.z;
    }
    /// The distance to another box along each axis; 0 where their extents overlap.
    [[nodiscard]] Vec3 gap_to(const Box& other) const {
        return highest(highest(low - other.high, other.low - high), {});
    }
    [[nodiscard]] Box expanded(float margin) const {
        return {low - Vec3{margin, margin, margin}, high + Vec3{margin, margin, margin}};
    }
};

inline Box bounding_box(std::span<const Vec3> points) {
    Box box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

}  // namespace sinew
