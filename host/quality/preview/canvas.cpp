#include "quality/preview/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "core/box.hpp"
#include "core/rotation.hpp"

namespace sinew {
namespace {

constexpr int supersampling = 2;  // Samples along each side of a pixel.

bool is_drawable(Vec3 point) {
    return std::isfinite(squared_length(point));
}

/// Twice the signed screen-space area. Swapping `a` and `b` negates it exactly, so adjacent triangles leave no cracks.
float edge_function(Vec3 a, Vec3 b, Vec3 p) {
    return (a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x);
}

}  // namespace

Camera camera_on(std::span<const Vec3> points, Vec3 from, Vec3 up) {
    constexpr float margin = 1.08F;
    const Vec3 toward = normalized(from), side = normalized(cross(up, toward));
    Camera camera{.right = squared_length(side) > 0 ? side : perpendicular(toward)};
    camera.up = cross(toward, camera.right);
    Box projected;
    for (const Vec3 point : points) {
        if (is_drawable(point))
            projected.add(Vec3{dot(point, camera.right), dot(point, camera.up), dot(point, toward)});
    }
    if (projected.empty()) return camera;
    camera.centre =
        camera.right * projected.centre().x + camera.up * projected.centre().y + toward * projected.centre().z;
    if (std::max(projected.size().x, projected.size().y) > 0) {
        camera.width = margin * projected.size().x;
        camera.height = margin * projected.size().y;
    }
    return camera;
}

Canvas::Canvas(int width, int height, const Camera& camera, Colour background)
    : width_(std::max(width, 1) * supersampling),
      height_(std::max(height, 1) * supersampling),
      camera_(camera),
      scale_(1 / std::max(camera.width / static_cast<float>(width_), camera.height / static_cast<float>(height_))),
      colours_(static_cast<std::size_t>(width_) * height_, background),
      depths_(colours_.size(), -Box::far) {}

Vec3 Canvas::project(Vec3 point) const {
    const Vec3 offset = (point - camera_.centre) * scale_;
    return {static_cast<float>(width_) / 2 + sinew::dot(offset, camera_.right),
            static_cast<float>(height_) / 2 - sinew::dot(offset, camera_.up),
            sinew::dot(offset, cross(camera_.right, camera_.up))};
}

template <typename Visit>
void Canvas::each_sample(Vec3 low, Vec3 high, const Visit& visit) const {
    const auto first_sample_after = [](float coordinate, int count) {
        return static_cast<int>(std::clamp(coordinate + 0.5F, 0.0F, static_cast<float>(count)));
    };
    const int left = first_sample_after(low.x, width_), right = first_sample_after(high.x, width_);
    for (int y = first_sample_after(low.y, height_); y < first_sample_after(high.y, height_); ++y) {
        for (int x = left; x < right; ++x) {
            visit(Vec3{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0},
                  static_cast<std::size_t>(y) * width_ + x);
        }
    }
}

void Canvas::mesh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const Colour> colours,
                  float relief) {
    const Vec3 light = normalized({-0.35F, -0.45F, 1});  // Over the viewer's left shoulder.
    std::vector<Vec3> projected(points.size());
    std::ranges::transform(points, projected.begin(), [this](Vec3 point) { return project(point); });
    const auto colour_of = [&](std::uint32_t point) { return colours[colours.size() == 1 ? 0 : point]; };
    for (const Triangle& triangle : triangles) {
        const Vec3 a = projected[triangle.a], b = projected[triangle.b], c = projected[triangle.c];
        const float area = edge_function(a, b, c);
        if (area == 0 || !is_drawable(a) || !is_drawable(b) || !is_drawable(c)) continue;
        const float facing = sinew::dot(normalized(cross(b - a, c - a)), light) * (area > 0 ? 1.0F : -1.0F);
        const float shade = 1 - relief * (1 - std::max(facing, 0.0F));
        each_sample(lowest(a, lowest(b, c)), highest(a, highest(b, c)), [&](Vec3 at, std::size_t sample) {
            const Vec3 barycentric =
                Vec3{edge_function(b, c, at), edge_function(c, a, at), edge_function(a, b, at)} / area;
            const float depth = sinew::dot(barycentric, {a.z, b.z, c.z});
            if (barycentric.x < 0 || barycentric.y < 0 || barycentric.z < 0 || !(depth > depths_[sample])) return;
            depths_[sample] = depth;
            colours_[sample] = shade * (colour_of(triangle.a) * barycentric.x + colour_of(triangle.b) * barycentric.y +
                                        colour_of(triangle.c) * barycentric.z);
        });
    }
}

void Canvas::line(Vec3 from, Vec3 to, Colour colour, float width) {
    Vec3 a = project(from), b = project(to);
    if (!is_drawable(a) || !is_drawable(b)) return;
    a.z = b.z = 0;
    const float radius = width * supersampling / 2;
    const Vec3 pad{radius, radius, 0};
    each_sample(lowest(a, b) - pad, highest(a, b) + pad, [&](Vec3 at, std::size_t sample) {
        if (squared_length(at - nearest_on_segment(at, a, b)) <= radius * radius) colours_[sample] = colour;
    });
}

Image Canvas::image() const {
    Image image(width_ / supersampling, height_ / supersampling);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            Colour sum;
            for (int k = 0; k < supersampling * supersampling; ++k) {
                const std::size_t row = y * supersampling + k / supersampling;
                sum += colours_[row * width_ + x * supersampling + k % supersampling];
            }
            image.set(x, y, sum / (supersampling * supersampling));
        }
    }
    return image;
}

}  // namespace sinew
