// The keys of hash tables.
#pragma once

#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

struct HashKey {
    std::uint32_t a, b, c;

    SINEW_HD bool operator==(const HashKey& other) const {
        return ((a ^ other.a) | (b ^ other.b) | (c ^ other.c)) == 0;
    }

    /// Its high bits are the well mixed ones.
    [[nodiscard]] SINEW_HD std::uint64_t hash() const {
        return a * 0x9E3779B97F4A7C15ULL + b * 0xC2B2AE3D27D4EB4FULL + c * 0x165667B19E3779F9ULL;
    }
};

/// The same for every order of the corners.
SINEW_HD inline HashKey sorted_corners(Triangle t) {
    const std::uint32_t lower = t.a < t.b ? t.a : t.b, higher = t.a < t.b ? t.b : t.a;
    const std::uint32_t low = lower < t.c ? lower : t.c, high = higher < t.c ? t.c : higher;
    return {low, t.a + t.b + t.c - low - high, high};
}

SINEW_HD inline HashKey sorted_ends(std::uint32_t a, std::uint32_t b) {
    return {a < b ? a : b, a < b ? b : a, 0};
}

SINEW_HD inline bool has_three_corners(Triangle t) {
    return t.a != t.b && t.b != t.c && t.c != t.a;
}

/// Half-edge 3 t + k of a mesh runs from corner k of triangle t to corner k + 1.
SINEW_HD inline std::uint32_t corner_of(Triangle t, std::uint32_t corner) {
    return corner % 3 == 0 ? t.a : (corner % 3 == 1 ? t.b : t.c);
}

/// The finaliser of MurmurHash3, which maps distinct numbers to distinct numbers.
SINEW_HD inline std::uint32_t scrambled(std::uint32_t value) {
    value = (value ^ (value >> 16U)) * 0x85EBCA6BU;
    value = (value ^ (value >> 13U)) * 0xC2B2AE35U;
    return value ^ (value >> 16U);
}

}  // namespace sinew
