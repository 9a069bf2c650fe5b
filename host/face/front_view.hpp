// A face as it is seen from the front.
#pragma once

#include <cstdint>
#include <vector>

#include "face/head.hpp"

namespace sinew {

/// An orthographic depth image of the head, with rows from the bottom up.
class FrontView {
public:
    static constexpr std::uint32_t no_shell = 0xFFFFFFFF;

    /// `window` is in the head's space, and `step` is a pixel's side. `shown` marks shells; if it is empty, all show.
    FrontView(const Head& head, const Box& window, float step, const std::vector<bool>& shown = {});

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::size_t size() const { return pixels_.size(); }
    [[nodiscard]] float step() const { return step_; }

    /// The pixel nearest to a point's x and y.
    [[nodiscard]] std::size_t pixel_at(Vec3 point) const;
    [[nodiscard]] Vec3 position(std::size_t pixel) const;
    [[nodiscard]] std::uint32_t shell(std::size_t pixel) const { return pixels_[pixel].shell; }

    /// Each pixel's base colour, in sRGB from 0 to 1. This decodes the textures that show.
    [[nodiscard]] std::vector<Vec3> colours() const;

private:
    struct Sample {
        float z = 0;
        std::uint32_t shell = no_shell, triangle = 0;  ///< The triangle is the mesh's.
        Vec3 barycentric;
    };
    const Model& model_;
    Vec3 corner_;
    float step_;
    int width_, height_;
    std::vector<Sample> pixels_;
};

}  // namespace sinew
