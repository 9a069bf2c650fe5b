#include "quality/preview/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "core/box.hpp"
#include "core/rotation.hpp"

namespace sinew {
namespace {

constexpr int samples_a_side = 2;  // Of one pixel.

bool is_drawable(Vec3 point) {
    return std::isfinite(squared_length(point));
}

/// Twice the signed area of the triangle as it is seen. Swapping `a` and `b` negates it exactly, so two triangles
/// leave no crack along the edge that they share.
float seen_area(Vec3 a, Vec3 b, Vec3 p) {
    return (a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x);
}

}  // namespace

Camera camera_on(std::span<const Vec3> points, Vec3 from, Vec3 up) {
    constexpr float margin = 1.08F;
    const Vec3 toward = normalized(from), side = normalized(cross(up, toward));
    Camera camera{.right = squared_length(side) > 0 ? side : perpendicular(toward)};
    camera.up = cross(toward, camera.right);
    Box seen;
    for (const Vec3 point : points) {
        if (is_drawable(point)) seen.add(Vec3{dot(point, camera.right), dot(point, camera.up), dot(point, toward)});
    }
    if (seen.empty()) return camera;
    camera.centre = camera.right * seen.centre().x + camera.up * seen.centre().y + toward * seen.centre().z;
    if (std::max(seen.size().x, seen.size().y) > 0) {
        camera.width = margin * seen.size().x;
        camera.height = margin * seen.size().y;
    }
    return camera;
}

Canvas::Canvas(int width, int height, const Camera& camera, Colour background)
    : across_(std::max(width, 1) * samples_a_side),
      down_(std::max(height, 1) * samples_a_side),
      camera_(camera),
      scale_(1 / std::max(camera.width / static_cast<float>(across_), camera.height / static_cast<float>(down_))),
      colours_(static_cast<std::size_t>(across_) * down_, background),
      nearness_(colours_.size(), -Box::far) {}

Vec3 Canvas::project(Vec3 point) const {
    const Vec3 offset = (point - camera_.centre) * scale_;
    return {static_cast<float>(across_) / 2 + sinew::dot(offset, camera_.right),
            static_cast<float>(down_) / 2 - sinew::dot(offset, camera_.up),
            sinew::dot(offset, cross(camera_.right, camera_.up))};
}

template <typename Visit>
void Canvas::each_sample(Vec3 low, Vec3 high, const Visit& visit) const {
    const auto first_past = [](float place, int count) {
        return static_cast<int>(std::clamp(place + 0.5F, 0.0F, static_cast<float>(count)));
    };
    const int left = first_past(low.x, across_), right = first_past(high.x, across_);
    for (int y = first_past(low.y, down_); y < first_past(high.y, down_); ++y) {
        for (int x = left; x < right; ++x) {
            visit(Vec3{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0},
                  static_cast<std::size_t>(y) * across_ + x);
        }
    }
}

void Canvas::mesh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const Colour> colours,
                  float relief) {
    const Vec3 light = normalized({-0.35F, -0.45F, 1});  // Over the viewer's left shoulder.
    std::vector<Vec3> seen(points.size());
    std::ranges::transform(points, seen.begin(), [this](Vec3 point) { return project(point); });
    const auto colour_of = [&](std::uint32_t point) { return colours[colours.size() == 1 ? 0 : point]; };
    for (const Triangle& triangle : triangles) {
        const Vec3 a = seen[triangle.a], b = seen[triangle.b], c = seen[triangle.c];
        const float area = seen_area(a, b, c);
        if (area == 0 || !is_drawable(a) || !is_drawable(b) || !is_drawable(c)) continue;
        const float facing = sinew::dot(normalized(cross(b - a, c - a)), light) * (area > 0 ? 1.0F : -1.0F);
        const float shade = 1 - relief * (1 - std::max(facing, 0.0F));
        each_sample(lowest(a, lowest(b, c)), highest(a, highest(b, c)), [&](Vec3 at, std::size_t sample) {
            const Vec3 shares = Vec3{seen_area(b, c, at), seen_area(c, a, at), seen_area(a, b, at)} / area;
            const float nearness = sinew::dot(shares, {a.z, b.z, c.z});
            if (shares.x < 0 || shares.y < 0 || shares.z < 0 || !(nearness > nearness_[sample])) return;
            nearness_[sample] = nearness;
            colours_[sample] = shade * (colour_of(triangle.a) * shares.x + colour_of(triangle.b) * shares.y +
                                        colour_of(triangle.c) * shares.z);
        });
    }
}

void Canvas::line(Vec3 from, Vec3 to, Colour colour, float width) {
    Vec3 a = project(from), b = project(to);
    if (!is_drawable(a) || !is_drawable(b)) return;
    a.z = b.z = 0;
    const float radius = width * samples_a_side / 2;
    const Vec3 pad{radius, radius, 0};
    each_sample(lowest(a, b) - pad, highest(a, b) + pad, [&](Vec3 at, std::size_t sample) {
        if (squared_length(at - nearest_on_segment(at, a, b)) <= radius * radius) colours_[sample] = colour;
    });
}

Picture Canvas::picture() const {
    Picture picture(across_ / samples_a_side, down_ / samples_a_side);
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            Colour sum;
            for (int k = 0; k < samples_a_side * samples_a_side; ++k) {
                const std::size_t row = y * samples_a_side + k / samples_a_side;
                sum += colours_[row * across_ + x * samples_a_side + k % samples_a_side];
            }
            picture.set(x, y, sum / (samples_a_side * samples_a_side));
        }
    }
    return picture;
}

}  // namespace sinew
