// Sums in fixed point, which come out the same in any order, and so on every backend and with any number of threads.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/unroll.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// Two's complement, in the type of CUDA's 64-bit atomics. A sum that overflows wraps round.
using Fixed = unsigned long long;

/// The first half of `as_fixed`, which vectors can do. What is out of range or not a number is clamped.
template <int bits>
SINEW_HD float in_fixed_units(float value) {
    constexpr auto scale = static_cast<float>(Fixed{1} << bits), limit = static_cast<float>(Fixed{1} << 60);
    const float scaled = value * scale, raised = scaled > -limit ? scaled : -limit;
    return raised < limit ? raised : limit;
}

SINEW_HD inline Fixed truncated(float units) {
    return static_cast<Fixed>(static_cast<long long>(units));
}

/// `bits` of it lie after the point.
template <int bits>
SINEW_HD Fixed as_fixed(float value) {
    return truncated(in_fixed_units<bits>(value));
}

template <int bits>
SINEW_HD double from_fixed(Fixed sum) {
    return static_cast<double>(static_cast<long long>(sum)) / static_cast<double>(Fixed{1} << bits);
}

template <int count>
struct FixedSums {
    Fixed terms[count];

    SINEW_HD FixedSums operator+(const FixedSums& other) const {
        FixedSums sum;
        SINEW_UNROLL
        for (int k = 0; k < count; ++k) sum.terms[k] = terms[k] + other.terms[k];
        return sum;
    }
};

/// Floats that are not negative are in the order of their bits.
SINEW_HD inline std::uint32_t bits_of(float value) {
    std::uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SINEW_HD inline float float_of(std::uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// The least of these keys is that of the nearest item, with ties going to the lower index, which is its low half.
SINEW_HD inline Fixed nearness_key(float squared_gap, std::uint32_t index) {
    return Fixed{bits_of(squared_gap)} << 32 | index;
}

}  // namespace sinew
