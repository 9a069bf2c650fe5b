// Images, for the textures that glTF cannot take as they are.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/bytes.hpp"

namespace sinew {

using Pixel = std::array<std::uint8_t, 4>;  ///< Red, green, blue, alpha.

/// Rows from the top down.
struct Pixels {
    int width = 1, height = 1;
    std::vector<Pixel> values{{255, 255, 255, 255}};

    /// The pixel that lies where (x, y) does in `other`.
    [[nodiscard]] const Pixel& under(const Pixels& other, int x, int y) const {
        return values[std::size_t(y) * height / other.height * width + std::size_t(x) * width / other.width];
    }
};

/// PNG, JPEG, WebP, TGA, BMP, PSD, GIF, HDR or PNM. Nothing if it is none of these, damaged, or past the size limit.
std::optional<Pixels> decode_image(const Bytes& file);
Bytes encode_png(const Pixels& image);

/// Whether the file has an alpha channel. It is not decoded.
bool may_have_alpha(const Bytes& file);
bool has_alpha(const Pixels& image);
bool is_grey(const Pixels& image);

/// `mask` is its alpha if it has any, or else its brightness.
Pixels with_opacity(const Pixels& colour, const Pixels& mask);

/// Makes the image grey and opaque: `scale` times one channel, from 0 to 1, plus `bias`.
void keep_channel(Pixels& image, int channel, float scale, float bias);

/// Two grey images in the channels that glTF reads.
Pixels metallic_roughness(const Pixels& metallic, const Pixels& roughness);

/// A tangent-space normal map from a grey height map.
Pixels normals_from_heights(const Pixels& heights);

/// Clamped to between 0 and 1.
inline float linear_from_srgb(float value) {
    if (!(value > 0)) return 0;
    return value <= 0.04045F ? value / 12.92F : std::min(std::pow((value + 0.055F) / 1.055F, 2.4F), 1.0F);
}

}  // namespace sinew
