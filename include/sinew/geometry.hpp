#pragma once

#include <cstdint>

namespace sinew {

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

/// A unit quaternion, in glTF's order.
struct Quat {
    float x = 0, y = 0, z = 0, w = 1;
};

/// Three indices into an array of points.
struct Triangle {
    std::uint32_t a = 0, b = 0, c = 0;
};

}  // namespace sinew
