#include "face/front_view.hpp"

#include <algorithm>
#include <cmath>

#include "io/gltf/scene/base_colours.hpp"

namespace sinew {

FrontView::FrontView(const Head& head, const Box& window, float step, const std::vector<bool>& shown)
    : model_(head.model),
      corner_(window.low),
      step_(step),
      width_(static_cast<int>(window.size().x / step) + 1),
      height_(static_cast<int>(window.size().y / step) + 1),
      pixels_(static_cast<std::size_t>(width_) * height_) {
    const Surface& surface = head.body.surface;
    const std::vector<Triangle>& triangles = model_.mesh.triangles;
    const auto in_pixels = [&](std::uint32_t point) { return (head.local(surface.welded[point]) - corner_) / step; };
    const Box bounds{{}, {static_cast<float>(width_ - 1), static_cast<float>(height_ - 1), window.size().z / step}};
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const Triangle& t = triangles[index];
        const std::uint32_t shell = surface.shell_of[surface.welded[t.a]];
        if (!shown.empty() && !shown[shell]) continue;
        const Vec3 a = in_pixels(t.a), b = in_pixels(t.b), c = in_pixels(t.c);
        const Box box{lowest(a, lowest(b, c)), highest(a, highest(b, c))};
        const float area = cross(b - a, c - a).z;
        if (!box.overlaps(bounds) || area == 0) continue;
        const Vec3 low = highest(box.low, bounds.low), high = lowest(box.high, bounds.high);
        for (int y = static_cast<int>(std::ceil(low.y)); y <= static_cast<int>(high.y); ++y) {
            for (int x = static_cast<int>(std::ceil(low.x)); x <= static_cast<int>(high.x); ++x) {
                const Vec3 offset = Vec3{static_cast<float>(x), static_cast<float>(y), 0} - a;
                const float u = cross(offset, c - a).z / area, v = cross(b - a, offset).z / area;
                const float z = (a.z + u * (b.z - a.z) + v * (c.z - a.z)) * step;
                Sample& pixel = pixels_[y * width_ + x];
                constexpr float edge = -1e-4F;  // No pixel falls between two triangles.
                if (std::min({u, v, 1 - u - v}) > edge && z > pixel.z) pixel = {z, shell, index, {1 - u - v, u, v}};
            }
        }
    }
}

std::size_t FrontView::pixel_at(Vec3 point) const {
    const auto index = [&](float offset, int count) {
        return static_cast<std::size_t>(std::lround(std::clamp(offset / step_, 0.0F, static_cast<float>(count - 1))));
    };
    return index(point.y - corner_.y, height_) * width_ + index(point.x - corner_.x, width_);
}

Vec3 FrontView::position(std::size_t pixel) const {
    const std::size_t row = pixel / width_;
    return corner_ +
           Vec3{static_cast<float>(pixel % width_) * step_, static_cast<float>(row) * step_, pixels_[pixel].z};
}

std::vector<Vec3> FrontView::colours() const {
    std::vector<MeshSurfacePoint> spots;
    for (const Sample& pixel : pixels_) {
        if (pixel.shell != no_shell) spots.push_back({pixel.triangle, pixel.barycentric});
    }
    const std::vector<Vec3> found = base_colours(model_.asset, model_.mesh, spots);
    std::vector<Vec3> colours(pixels_.size(), {1, 1, 1});
    for (std::size_t pixel = 0, next = 0; pixel < colours.size(); ++pixel) {
        if (pixels_[pixel].shell != no_shell) colours[pixel] = found[next++];
    }
    return colours;
}

}  // namespace sinew
