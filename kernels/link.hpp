#pragma once

#include <compare>
#include <cstdint>

namespace sinew {

/// An edge of a graph, as one of its nodes lists it.
struct Link {
    std::uint32_t node = 0;
    float conductance = 0;  ///< The cotangent weight. On a surface's own points, it may be negative.

    auto operator<=>(const Link&) const = default;
};

}  // namespace sinew
