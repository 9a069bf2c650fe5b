// RGB images: text, tiling and PNG output.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "quality/preview/palette.hpp"

namespace sinew {

/// Pixels are counted from the top left.
class Image {
public:
    Image(int width, int height, Colour background = colours::paper);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] Colour at(int x, int y) const;

    /// These clip to the image.
    void set(int x, int y, Colour colour);
    void fill(int x, int y, int width, int height, Colour colour);
    void paste(int x, int y, const Image& image);

    /// One line of text, `line_height` × `scale` pixels high, with its top left at (x, y). The font has only ASCII, and
    /// shows any other character as a question mark.
    void label(int x, int y, std::string_view text, Colour colour = colours::ink, int scale = 1);
    static constexpr int line_height = 12;
    static int label_width(std::string_view text, int scale = 1);

    /// The bytes of a PNG file.
    [[nodiscard]] std::string png() const;

private:
    int width_, height_;
    std::vector<std::uint8_t> pixels_;  ///< height × width × 3
};

/// The tiles in rows of `columns`, each in a cell as large as the largest, with `gap` pixels between cells.
Image tile_images(std::span<const Image> tiles, int columns, int gap = 0, Colour background = colours::paper);

}  // namespace sinew
