// A small software rasteriser, for previews that need no GPU and are the same on every machine.
#pragma once

#include <span>
#include <vector>

#include "quality/preview/picture.hpp"

namespace sinew {

/// An orthographic camera.
struct Camera {
    Vec3 centre;                       ///< Shown in the middle of the picture.
    Vec3 right{1, 0, 0}, up{0, 1, 0};  ///< Unit vectors at right angles. Their cross product points at the viewer.
    float width = 1, height = 1;       ///< At least this much of the model is shown, with square pixels.
};

/// Shows all of `points`, with a margin, to a viewer who stands in the direction `from`. To keep one scale over several
/// tiles, give it the points of them all.
Camera camera_on(std::span<const Vec3> points, Vec3 from = {0, 0, 1}, Vec3 up = {0, 1, 0});

/// Takes shapes in the model's space, and sizes in pixels. Whatever is not finite is left out.
class Canvas {
public:
    Canvas(int width, int height, const Camera& camera, Colour background = colours::paper);

    /// Lit from beside the viewer, on both sides. `colours` has one for each point, or one for all. `relief` is how
    /// much light a face loses as it turns away: keep it low where the colours stand for numbers.
    void mesh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const Colour> colours,
              float relief = 0.6F);

    /// These cover whatever was drawn before, however deep they lie.
    void line(Vec3 from, Vec3 to, Colour colour, float width = 1.5F);
    void dot(Vec3 at, Colour colour, float radius = 2.5F) { line(at, at, colour, 2 * radius); }

    /// With smoothed edges.
    [[nodiscard]] Picture picture() const;

private:
    /// In samples from the top left, with z toward the viewer.
    [[nodiscard]] Vec3 project(Vec3 point) const;

    /// Calls `visit(centre, index)` for each sample whose centre lies in the box.
    template <typename Visit>
    void each_sample(Vec3 low, Vec3 high, const Visit& visit) const;

    int across_, down_;  ///< Samples.
    Camera camera_;
    float scale_;  ///< Samples in one unit of the model.
    std::vector<Colour> colours_;
    std::vector<float> nearness_;
};

}  // namespace sinew
