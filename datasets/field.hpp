// A body as a signed distance field: simple shapes, gathered into parts that blend into each other.
#pragma once

#include <span>
#include <vector>

#include "core/box.hpp"

namespace sinew::datasets {

enum class Form {
    cone,   ///< The hull of two balls.
    plate,  ///< The hull of two discs in the plane through `a`, with a rounded edge.
    drum,   ///< An upright cone with flat ends, `a` below `b`.
    block,  ///< The box from `a` to `b`, rounded by `radius_a`.
};

enum class Effect { add, carve, paint };

/// What the shapes of one part share.
struct Style {
    Vec3 colour{0.7F, 0.7F, 0.7F};
    float blend = 0.02F;   ///< The width of the fillet between this part and those before it.
    Vec3 squash{1, 1, 1};  ///< Scales a cone about its own centre line.
    Vec3 normal{};         ///< If not zero, cones become plates with this unit normal...
    float thickness = 0;   ///< ...that reach this far to each side.
    Effect effect = Effect::add;
};

struct Shape {
    Form form = Form::cone;
    Vec3 a, b;
    float radius_a = 0, radius_b = 0;
    int part = 0;    ///< Shapes of one part are consecutive, and meet without a fillet.
    int joint = -1;  ///< The one that moves it.
    Style style;
};

/// Negative inside. It changes no faster than `steepest` times the distance moved.
float signed_distance(const Shape& shape, Vec3 point);
inline constexpr float steepest = 1.1F;

/// The shape with no radius or thickness under `least`.
Shape thickened(Shape shape, float least);

Box bounds(std::span<const Shape> shapes);

/// The blended field. A shape farther than `reach` has no effect, so leaving it out of `shapes` changes no bit.
float field_at(std::span<const Shape> shapes, Vec3 point, float reach);

}  // namespace sinew::datasets
