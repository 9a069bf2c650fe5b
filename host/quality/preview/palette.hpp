// Colours that people with any common colour blindness can tell apart.
#pragma once

#include <cstddef>
#include <string>

#include "sinew/geometry.hpp"

namespace sinew {

/// Red, green and blue in sRGB, from 0 to 1.
using Colour = Vec3;

namespace colours {
inline constexpr Colour paper{1, 1, 1}, ink{0.1F, 0.1F, 0.12F}, clay{0.82F, 0.8F, 0.77F};
}

/// Viridis, from dark violet at 0 to bright yellow at 1. Lightness rises all the way. Other values are clamped.
Colour heat_colour(float value);

/// Okabe and Ito's seven colours, blue first. They repeat after that.
Colour category_colour(std::size_t category);

/// As in "#0072b2".
std::string css_colour(Colour colour);

}  // namespace sinew
