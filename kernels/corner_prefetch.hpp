// A pass over a large mesh's triangles mostly waits for their corners, which lie scattered in memory.
#pragma once

#include <span>

#include "sinew/geometry.hpp"

namespace sinew {

/// Asks for what `at_points` holds for the corners of a triangle a little after `current`, one of `triangles`.
template <typename Value>
[[gnu::always_inline]] inline void prefetch_corners(const Value* at_points, std::span<const Triangle> triangles,
                                                    const Triangle& current) {
    constexpr std::ptrdiff_t look_ahead = 24;  // Triangles: about one trip to memory.
    if (triangles.data() + triangles.size() - &current <= look_ahead) return;
    const Triangle& coming = (&current)[look_ahead];
    __builtin_prefetch(at_points + coming.a);
    __builtin_prefetch(at_points + coming.b);
    __builtin_prefetch(at_points + coming.c);
}

}  // namespace sinew
