#include "io/import/helper/pixels.hpp"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <webp/decode.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/io_limits.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

struct ImageHeader {
    const stbi_uc* data = nullptr;
    int size = 0, width = 0, height = 0, channels = 0;
    bool webp = false;
};

std::optional<ImageHeader> image_header(const Bytes& file) {
    ImageHeader header{reinterpret_cast<const stbi_uc*>(file.data.data()),
                       static_cast<int>(std::min<std::size_t>(file.data.size(), std::numeric_limits<int>::max()))};
    if (WebPBitstreamFeatures features; WebPGetFeatures(header.data, header.size, &features) == VP8_STATUS_OK) {
        if (std::max(features.width, features.height) > limit::image_side) return {};
        return ImageHeader{header.data, header.size, features.width, features.height, features.has_alpha != 0 ? 4 : 3,
                           true};
    }
    if (!stbi_info_from_memory(header.data, header.size, &header.width, &header.height, &header.channels)) return {};
    header.height = std::abs(header.height);  // Negative in a BMP that is stored from the top down.
    if (std::min(header.width, header.height) < 1 || std::max(header.width, header.height) > limit::image_side)
        return {};
    // No format packs pixels this tightly, and the decoder would allocate them before it found them missing.
    constexpr int most_pixels_per_byte = 16'384;
    if (header.width * header.height / most_pixels_per_byte > header.size) return {};
    return header;
}

/// An image as large as the larger of the two, of `mix(pixel of a, pixel of b)`.
template <typename Mix>
Pixels mixed(const Pixels& a, const Pixels& b, const Mix& mix) {
    Pixels image{std::max(a.width, b.width), std::max(a.height, b.height), {}};
    image.values.reserve(std::size_t(image.width) * image.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) image.values.push_back(mix(a.under(image, x, y), b.under(image, x, y)));
    }
    return image;
}

}  // namespace

std::optional<Pixels> decode_image(const Bytes& file) {
    std::optional<ImageHeader> header = image_header(file);
    if (!header) return {};
    Pixels image{header->width, header->height};
    if (header->webp) {
        image.values.resize(std::size_t(image.width) * image.height);
        const auto* rows =
            WebPDecodeRGBAInto(header->data, header->size, image.values[0].data(), image.values.size() * sizeof(Pixel),
                               image.width * static_cast<int>(sizeof(Pixel)));
        return rows == nullptr ? std::nullopt : std::optional(std::move(image));
    }
    const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
        stbi_load_from_memory(header->data, header->size, &image.width, &image.height, &header->channels,
                              sizeof(Pixel)),
        stbi_image_free);
    if (!decoded) return {};
    image.values.resize(std::size_t(image.width) * image.height);
    std::memcpy(image.values.data(), decoded.get(), image.values.size() * sizeof(Pixel));
    return image;
}

Bytes encode_png(const Pixels& image) {
    // Trying every filter on every row takes several times as long, for files a few percent smaller.
    constexpr int difference_from_left = 1, quick = 5;
    stbi_write_force_png_filter = difference_from_left;
    stbi_write_png_compression_level = quick;
    const int channels = has_alpha(image) ? 4 : 3;
    std::vector<std::uint8_t> rows(image.values.size() * channels);
    for (std::size_t k = 0; k < image.values.size(); ++k)
        std::copy_n(image.values[k].begin(), channels, &rows[k * channels]);
    std::string file;
    const auto write = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    };
    if (!stbi_write_png_to_func(write, &file, image.width, image.height, channels, rows.data(), 0))
        throw std::bad_alloc();
    return bytes_of(std::move(file));
}

bool may_have_alpha(const Bytes& file) {
    const std::optional<ImageHeader> header = image_header(file);
    return header && header->channels % 2 == 0;
}

bool has_alpha(const Pixels& image) {
    return std::ranges::any_of(image.values, [](const Pixel& pixel) { return pixel[3] < 255; });
}

bool is_grey(const Pixels& image) {
    constexpr int noise = 16;  // Levels of 255, left by JPEG. In a normal map, blue exceeds red by about 127.
    const auto grey = [](const Pixel& pixel) { return std::abs(pixel[2] - pixel[0]) <= noise; };
    return 2 * std::ranges::count_if(image.values, grey) > std::ssize(image.values);
}

Pixels with_opacity(const Pixels& colour, const Pixels& mask) {
    const int channel = has_alpha(mask) ? 3 : 1;
    return mixed(colour, mask, [&](const Pixel& a, const Pixel& b) { return Pixel{a[0], a[1], a[2], b[channel]}; });
}

void keep_channel(Pixels& image, int channel, float scale, float bias) {
    for (Pixel& pixel : image.values) {
        const auto grey =
            static_cast<std::uint8_t>(std::lround(std::clamp(scale * pixel.at(channel) + 255 * bias, 0.0F, 255.0F)));
        pixel = {grey, grey, grey, 255};
    }
}

Pixels metallic_roughness(const Pixels& metallic, const Pixels& roughness) {
    return mixed(metallic, roughness, [](const Pixel& a, const Pixel& b) { return Pixel{255, b[1], a[2], 255}; });
}

Pixels normals_from_heights(const Pixels& heights) {
    constexpr float relief = 1.0F / 256;  // Image widths from black to white. The formats give no scale.
    const int width = heights.width, height = heights.height;
    const auto at = [&](int x, int y) {
        return static_cast<float>(heights.under(heights, (x + width) % width, (y + height) % height)[1]) / 255;
    };
    const auto level = [](float part) { return static_cast<std::uint8_t>(std::lround(127.5F * (part + 1))); };
    const float slope = relief * static_cast<float>(width) / 2;
    Pixels image = heights;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Vec3 normal =
                normalized({slope * (at(x - 1, y) - at(x + 1, y)), slope * (at(x, y + 1) - at(x, y - 1)), 1});
            image.values[std::size_t(y) * width + x] = {level(normal.x), level(normal.y), level(normal.z), 255};
        }
    }
    return image;
}

}  // namespace sinew
