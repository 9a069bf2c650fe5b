// A logarithm and an exponential that give the same bits on host and device, which the libraries' do not. Both are
// good to five digits.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/vec_math.hpp"

namespace sinew::features {

/// A NaN becomes `low`.
SINEW_HD inline float bounded(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/// Of a positive number.
SINEW_HD inline float logarithm(float value) {
    constexpr std::int32_t root_of_half = 0x3F3504F3, exponent_unit = 1 << 23;
    std::int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const std::int32_t exponent = (bits - root_of_half) >> 23;
    bits -= exponent * exponent_unit;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof bits);
    const float t = (mantissa - 1) / (mantissa + 1), square = t * t;
    return static_cast<float>(exponent) * 0.69314718F + t * (2 + square * (2.0F / 3 + square * 0.4F));
}

/// The logarithm of a ratio, within ±`limit`.
SINEW_HD inline float log_ratio(float value, float reference, float limit) {
    return bounded(logarithm((value + 1e-20F) / (reference + 1e-20F)), -limit, limit);
}

/// The exponent is held within ±20, which keeps products of a few results within the range of floats.
SINEW_HD inline float exponential(float exponent) {
    const float held = bounded(exponent, -20, 20);
    const auto biased = static_cast<std::int32_t>(held * 1.44269504F + 127.5F);
    const float x = held - static_cast<float>(biased - 127) * 0.69314718F;
    const std::int32_t bits = biased << 23;
    float power;
    memcpy(&power, &bits, sizeof bits);
    return power * (1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120))))));
}

}  // namespace sinew::features
