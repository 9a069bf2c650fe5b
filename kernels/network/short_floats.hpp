// Floats with 12 significant bits. The product of two is exact, so a fused multiply-add gives the bits that a product
// and a sum do. Processors that have that instruction use it, and still agree with those that do not. A network's
// weights must be such floats; its biases need not.
#pragma once

#include "kernels/fixed_point.hpp"

namespace sinew::network {

inline constexpr std::uint32_t dropped_bits = 0xFFF;

SINEW_HD inline float shortened(float value) {
    return float_of((bits_of(value) + dropped_bits / 2) & ~dropped_bits);
}

}  // namespace sinew::network
