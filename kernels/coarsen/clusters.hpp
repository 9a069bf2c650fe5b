// Vertex clustering of a dense surface. The first unclaimed point becomes a seed, and takes every point within its
// radius that it can reach along edges and that is nearer to it than to an earlier seed. So no cluster crosses a gap.
//
// Space is cut into districts, each wider than any cluster, in eight colours. One colour is clustered after another.
// Seeds in different districts of a colour cannot reach the same point, so those districts are done at once.
#pragma once

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// Weights change over about the distance from skin to bone, so a cluster's radius follows that distance between
/// these bounds, in body lengths: a finger's radius and a thigh's.
inline constexpr float min_limb_radius = 0.008F, max_limb_radius = 0.05F;

SINEW_HD inline float squared_gap_to(const SegmentEnds& bone, Vec3 point) {
    return squared_length(nearest_on_segment(point, bone.head, bone.tail) - point);
}

/// From the least of those squared gaps.
SINEW_HD inline float bounded_limb_radius(float squared_gap) {
    return fmaxf(sqrtf(fminf(squared_gap, max_limb_radius * max_limb_radius)), min_limb_radius);
}

struct Districts {
    static constexpr std::uint32_t colours = 8, side = 16;
    static constexpr std::uint32_t count = side * side * side, of_colour = count / colours;

    float per_width;

    /// Wide enough that `side` of them span a body.
    static Districts for_ratio(float radius_ratio) {
        return {1 / fmaxf(2.02F * radius_ratio * max_limb_radius, 1.1F / side)};
    }

    /// Those of one colour are numbered together. The outermost reach on for ever.
    [[nodiscard]] SINEW_HD std::uint32_t holding(Vec3 point) const {
        const auto along = [&](float value) {
            const float place = value * per_width + 0.5F * side, raised = place > 0 ? place : 0;
            return static_cast<std::uint32_t>(raised < side - 1 ? raised : side - 1);
        };
        const std::uint32_t x = along(point.x), y = along(point.y), z = along(point.z);
        return (x % 2 + y % 2 * 2 + z % 2 * 4) * of_colour + x / 2 + side / 2 * (y / 2 + side / 2 * (z / 2));
    }
};

}  // namespace sinew
