#pragma once

#include <algorithm>

namespace sinew {

/// 0 up to `low`, 1 from `high`, and a cubic Hermite curve between them.
inline float smoothstep(float value, float low, float high) {
    const float t = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

}  // namespace sinew
