// Sums in fixed point, which come out the same in any order, and so on every backend and with any number of threads.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/unroll.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// Two's complement, in the type of CUDA's 64-bit atomics. A sum that overflows wraps round.
using Fixed = unsigned long long;

/// `bits` of it lie after the point. What is out of range or not a number is clamped.
template <int bits>
SINEW_HD Fixed as_fixed(float value) {
    constexpr auto scale = static_cast<float>(Fixed{1} << bits), limit = static_cast<float>(Fixed{1} << 60);
    const float scaled = value * scale, raised = scaled > -limit ? scaled : -limit;
    return static_cast<Fixed>(static_cast<long long>(raised < limit ? raised : limit));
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
