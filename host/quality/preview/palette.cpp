#include "quality/preview/palette.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

Colour colour_of_code(std::uint32_t code) {
    return Colour{static_cast<float>(code >> 16U), static_cast<float>((code >> 8U) & 255U),
                  static_cast<float>(code & 255U)} /
           255;
}

}  // namespace

Colour heat_colour(float value) {
    // Nine even samples of the map by van der Walt and Smith (CC0).
    constexpr std::array<std::uint32_t, 9> stops{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                                 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    const float position = (value > 0 ? std::min(value, 1.0F) : 0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return lerp(colour_of_code(stops[below]), colour_of_code(stops[below + 1]), position - static_cast<float>(below));
}

Colour category_colour(std::size_t category) {
    constexpr std::array<std::uint32_t, 7> codes{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0xCC79A7, 0x56B4E9, 0xF0E442};
    return colour_of_code(codes[category % codes.size()]);
}

std::string css_colour(Colour colour) {
    const auto level = [](float part) { return std::lround(std::clamp(part, 0.0F, 1.0F) * 255); };
    return fmt::format("#{:02x}{:02x}{:02x}", level(colour.x), level(colour.y), level(colour.z));
}

}  // namespace sinew
