#include "quality/preview/image.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>
#pragma GCC diagnostic pop

namespace sinew {
namespace {

std::string in_font(std::string_view text) {
    std::string plain;
    for (const unsigned char byte : text) {
        const bool continues_character = (byte & 0xC0U) == 0x80U;
        if (!continues_character) plain += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
    }
    return plain;
}

/// A quad as stb_easy_font lays it out: four corners, clockwise from the top left.
struct FontQuad {
    struct {
        float x, y, unused[2];
    } corners[4];
};

}  // namespace

Image::Image(int width, int height, Colour background)
    : width_(std::max(width, 1)), height_(std::max(height, 1)), pixels_(std::size_t{3} * width_ * height_) {
    fill(0, 0, width_, height_, background);
}

Colour Image::at(int x, int y) const {
    const std::size_t first = 3 * (static_cast<std::size_t>(y) * width_ + x);
    const auto part = [&](int k) { return static_cast<float>(pixels_.at(first + k)) / 255; };
    return {part(0), part(1), part(2)};
}

void Image::set(int x, int y, Colour colour) {
    if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
    std::uint8_t* level = &pixels_[3 * (static_cast<std::size_t>(y) * width_ + x)];
    for (const float part : {colour.x, colour.y, colour.z}) {
        *level++ = static_cast<std::uint8_t>(std::lround((part > 0 ? std::min(part, 1.0F) : 0) * 255));
    }
}

void Image::fill(int x, int y, int width, int height, Colour colour) {
    for (int row = y; row < y + height; ++row) {
        for (int column = x; column < x + width; ++column) set(column, row, colour);
    }
}

void Image::paste(int x, int y, const Image& image) {
    for (int row = 0; row < image.height(); ++row) {
        for (int column = 0; column < image.width(); ++column) set(x + column, y + row, image.at(column, row));
    }
}

void Image::label(int x, int y, std::string_view text, Colour colour, int scale) {
    constexpr std::size_t max_quads = 16;  // In one character.
    std::string plain = in_font(text);
    std::vector<FontQuad> quads(plain.size() * max_quads);
    quads.resize(stb_easy_font_print(0, 1, plain.data(), nullptr, quads.data(),
                                     static_cast<int>(quads.size() * sizeof(FontQuad))));
    const auto pixels = [scale](float units) { return static_cast<int>(units) * scale; };
    for (const auto& [corners] : quads) {
        fill(x + pixels(corners[0].x), y + pixels(corners[0].y), pixels(corners[2].x - corners[0].x),
             pixels(corners[2].y - corners[0].y), colour);
    }
}

int Image::label_width(std::string_view text, int scale) {
    return stb_easy_font_width(in_font(text).data()) * scale;
}

std::string Image::png() const {
    std::string file;
    const auto keep = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(keep, &file, width_, height_, 3, pixels_.data(), 0) == 0) throw std::bad_alloc();
    return file;
}

Image tile_images(std::span<const Image> tiles, int columns, int gap, Colour background) {
    const int count = static_cast<int>(tiles.size());
    columns = std::clamp(columns, 1, std::max(count, 1));
    int across = 0, down = 0;
    for (const Image& tile : tiles) {
        across = std::max(across, tile.width() + gap);
        down = std::max(down, tile.height() + gap);
    }
    Image sheet(columns * across - gap, (count + columns - 1) / columns * down - gap, background);
    for (int k = 0; k < count; ++k) sheet.paste(k % columns * across, k / columns * down, tiles[k]);
    return sheet;
}

}  // namespace sinew
