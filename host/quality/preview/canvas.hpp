// A small software rasteriser, for previews that need no GPU and are the same on every machine.
#pragma once

#include <span>
#include <vector>

#include "quality/preview/image.hpp"

namespace sinew {

/// An orthographic camera.
struct Camera {
    Vec3 centre;                       ///< Shown in the middle of the picture.
    Vec3 right{1, 0, 0}, up{0, 1, 0};  ///< Unit vectors at right angles. Their cross product points at the viewer.
    float width = 1, height = 1;       ///< At least this much of the model is shown, with square pixels.
};

/// Frames all of `points`, with a margin, as seen from the direction `from`. To keep one scale over several tiles, pass
/// the points of them all.
Camera camera_on(std::span<const Vec3> points, Vec3 from = {0, 0, 1}, Vec3 up = {0, 1, 0});

/// Positions are in model space, and sizes in pixels. Non-finite geometry is skipped.
class Canvas {
public:
    Canvas(int width, int height, const Camera& camera, Colour background = colours::paper);

    /// Two-sided, lit from near the camera. `colours` has one per point, or one for all. `relief` is the strength of
    /// the shading: keep it low where colours encode values.
    void mesh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const Colour> colours,
              float relief = 0.6F);

    /// These are drawn on top, without a depth test.
    void line(Vec3 from, Vec3 to, Colour colour, float width = 1.5F);
    void dot(Vec3 at, Colour colour, float radius = 2.5F) { line(at, at, colour, 2 * radius); }

    /// Antialiased.
    [[nodiscard]] Image image() const;

private:
    /// In samples from the top left, with z toward the viewer.
    [[nodiscard]] Vec3 project(Vec3 point) const;

    /// Calls `visit(centre, index)` for each sample whose centre lies in the box.
    template <typename Visit>
    void each_sample(Vec3 low, Vec3 high, const Visit& visit) const;

    int width_, height_;  ///< Samples.
    Camera camera_;
    float scale_;  ///< Samples in one unit of the model.
    std::vector<Colour> colours_;
    std::vector<float> depths_;
};

}  // namespace sinew
