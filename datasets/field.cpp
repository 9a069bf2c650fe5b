#include "datasets/field.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::datasets {
namespace {

Vec3 divided(Vec3 a, Vec3 b) {
    return {a.x / b.x, a.y / b.y, a.z / b.z};
}

float least_of(Vec3 v) {
    return std::min({v.x, v.y, v.z});
}

/// From `point` to the hull of a ball at the origin and one at `axis`. The nearest of the balls between them is not
/// the one abreast of the point, but lies toward the thick end.
float cone_distance(Vec3 point, Vec3 axis, float radius_a, float radius_b) {
    const float span = length(axis);
    if (span == 0) return length(point) - radius_a;
    const float along = dot(point, axis) / span;
    const float across = std::sqrt(std::max(squared_length(point) - along * along, 0.0F));
    const float slope = std::clamp((radius_b - radius_a) / span, -0.999F, 0.999F);
    const float t = std::clamp((along + across * slope / std::sqrt(1 - slope * slope)) / span, 0.0F, 1.0F);
    return distance(point, axis * t) - (radius_a + (radius_b - radius_a) * t);
}

/// From the distances beyond up to three pairs of faces to the distance from the solid that they enclose.
float corner_distance(Vec3 beyond) {
    return length(highest(beyond, {})) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0F);
}

/// A minimum with its crease rounded by a parabola over `width`.
float smooth_min(float a, float b, float width) {
    const float overlap = width - std::abs(a - b);
    return std::min(a, b) - (overlap > 0 ? overlap * overlap / (4 * width) : 0);
}

float combined(float body, float part, const Style& style) {
    return style.effect == Effect::carve ? -smooth_min(-body, part, style.blend) : smooth_min(body, part, style.blend);
}

}  // namespace

float signed_distance(const Shape& shape, Vec3 point) {
    const Vec3 from_a = point - shape.a, axis = shape.b - shape.a;
    const Style& style = shape.style;
    switch (shape.form) {
        case Form::cone:
            return least_of(style.squash) * cone_distance(divided(from_a, style.squash), divided(axis, style.squash),
                                                          shape.radius_a, shape.radius_b);
        case Form::plate: {
            const float height = dot(from_a, style.normal);
            const Vec3 flat_axis = axis - style.normal * dot(axis, style.normal);
            const float outline =
                cone_distance(from_a - style.normal * height, flat_axis, shape.radius_a, shape.radius_b);
            return length({std::max(outline + style.thickness, 0.0F), height, 0}) - style.thickness;
        }
        case Form::drum: {
            const float slope = (shape.radius_b - shape.radius_a) / axis.y;
            const float side = length({from_a.x, 0, from_a.z}) - (shape.radius_a + slope * from_a.y);
            const float ends = std::abs(from_a.y - axis.y / 2) - axis.y / 2;
            return std::max(side / length({1, slope, 0}), ends);
        }
        case Form::block:
            break;
    }
    const Vec3 rounding{shape.radius_a, shape.radius_a, shape.radius_a};
    return corner_distance(highest(shape.a - point, point - shape.b) + rounding) - shape.radius_a;
}

Shape thickened(Shape shape, float least) {
    if (shape.style.effect != Effect::add) return shape;
    if (shape.form == Form::block || shape.form == Form::drum) {
        Vec3 growth = highest(Vec3{least, least, least} - (shape.b - shape.a) / 2, {});
        if (shape.form == Form::drum) growth.x = growth.z = 0;
        shape.a -= growth;
        shape.b += growth;
        if (shape.form == Form::block) return shape;
    }
    shape.radius_a = std::max(shape.radius_a, least / least_of(shape.style.squash));
    shape.radius_b = std::max(shape.radius_b, least / least_of(shape.style.squash));
    shape.style.thickness = std::max(shape.style.thickness, least);
    return shape;
}

Box bounds(std::span<const Shape> shapes) {
    Box box;
    for (const Shape& shape : shapes) {
        if (shape.style.effect != Effect::add) continue;
        const float radius = std::max({shape.radius_a, shape.radius_b, shape.style.thickness});
        const Vec3 margin = shape.style.squash * radius + Vec3{1, 1, 1} * shape.style.blend;
        box.add(lowest(shape.a, shape.b) - margin);
        box.add(highest(shape.a, shape.b) + margin);
    }
    return box;
}

float field_at(std::span<const Shape> shapes, Vec3 point, float reach) {
    float body = 2 * reach, part = reach;
    for (std::size_t k = 0; k < shapes.size(); ++k) {
        const Shape& shape = shapes[k];
        if (shape.style.effect == Effect::paint) continue;
        part = std::min(part, signed_distance(shape, point));
        if (k + 1 < shapes.size() && shapes[k + 1].part == shape.part) continue;
        if (part < reach) body = combined(body, part, shape.style);
        part = reach;
    }
    return body;
}

}  // namespace sinew::datasets
