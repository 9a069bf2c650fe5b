#pragma once

#include <algorithm>
#include <limits>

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
};

}  // namespace sinew
