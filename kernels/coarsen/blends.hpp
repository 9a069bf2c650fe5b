// How a point of a dense surface is interpolated from the nodes of a coarse graph: by its barycentric coordinates in a
// triangle at its own node, or failing that on one of the node's links.
#pragma once

#include <cfloat>

#include "kernels/bvh_view.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// A point is projected onto this many of its node's triangles. If it falls on none, more are searched exactly.
inline constexpr std::uint32_t fan_size = 8, max_searched = 32;

/// Above a convex surface there are wedges between the triangles' prisms, so barycentric coordinates may be this far
/// below zero.
inline constexpr float wedge_tolerance = 0.1F;

/// What lies around one node.
struct NodeStar {
    std::uint32_t node;
    const Vec3* positions;  ///< Of all nodes.
    const Triangle* triangles;
    const std::uint32_t* fan;  ///< Its own triangles, ascending.
    std::uint32_t fan_count;
    const Link* links;
    std::uint32_t link_count;
};

struct FanProjection {
    float next, last;  ///< The barycentric coordinates of the triangle's other corners.
    float outside, miss;
};

/// One of a node's triangles.
struct FanBlade {
    std::uint32_t next = 0, last = 0;
    Vec3 to_next, to_last;  ///< The dual basis of the two edges from the node.
    Vec3 to_height;         ///< The normal, over the triangle's size.
    float penalty = FLT_MAX / 2;

    SINEW_HD static FanBlade of(const NodeStar& star, std::uint32_t k) {
        const Triangle t = star.triangles[star.fan[k]];
        FanBlade blade;
        blade.next = t.a == star.node ? t.b : (t.b == star.node ? t.c : t.a);
        blade.last = t.a ^ t.b ^ t.c ^ star.node ^ blade.next;
        const Vec3 u = star.positions[blade.next] - star.positions[star.node];
        const Vec3 v = star.positions[blade.last] - star.positions[star.node], normal = cross(u, v);
        const float squared = squared_length(normal);
        if (!(squared > 1e-4F * squared_length(u) * squared_length(v) && squared > 1e-30F)) return blade;
        const float inverse = 1 / squared, root = sqrtf(inverse);
        return {blade.next,
                blade.last,
                cross(v, normal) * inverse,
                cross(normal, u) * inverse,
                normal * (root * sqrtf(root)),
                0};
    }

    /// `offset` is from the node.
    [[nodiscard]] SINEW_HD FanProjection project(Vec3 offset) const {
        const float at_next = dot(to_next, offset), at_last = dot(to_last, offset), own = 1 - at_next - at_last;
        const float lower = at_next < at_last ? at_next : at_last, least = lower < own ? lower : own;
        const float outside = (fabsf(least) - least) / 2 + penalty;
        return {at_next, at_last, outside, outside + wedge_tolerance * fabsf(dot(to_height, offset))};
    }
};

SINEW_HD inline Blend closest_blend(const NodeStar& star, Vec3 point) {
    const std::uint32_t node = star.node;
    Blend best{{node, node, node}, {1, 0, 0}};
    const Vec3 centre = star.positions[node];
    float least = squared_length(point - centre);
    for (std::uint32_t k = 0; k < star.fan_count && k < max_searched; ++k) {
        const Triangle t = star.triangles[star.fan[k]];
        const Vec3 a = star.positions[t.a], b = star.positions[t.b], c = star.positions[t.c];
        const Vec3 barycentric = closest_barycentric(point, a, b, c);
        const float gap = squared_length(a * barycentric.x + b * barycentric.y + c * barycentric.z - point);
        if (!(gap < least)) continue;
        least = gap;
        best = {{t.a, t.b, t.c}, {barycentric.x, barycentric.y, barycentric.z}};
    }
    for (std::uint32_t k = 0; k < star.link_count && k < max_searched; ++k) {
        const std::uint32_t other = star.links[k].node;
        const float along = segment_parameter(point, centre, star.positions[other]);
        const float gap = squared_length(lerp(centre, star.positions[other], along) - point);
        if (!(gap < least)) continue;
        least = gap;
        best = {{node, other, node}, {1 - along, along, 0}};
    }
    return best;
}

/// `blade` is the first of those that the point misses least.
SINEW_HD inline Blend blend_of(const NodeStar& star, const FanBlade& blade, Vec3 point) {
    const FanProjection at = blade.project(point - star.positions[star.node]);
    if (!(at.outside <= wedge_tolerance)) return closest_blend(star, point);
    const auto raised = [](float value) { return (fabsf(value) + value) / 2; };
    const float next = raised(at.next), last = raised(at.last), own = raised(1 - at.next - at.last);
    const float scale = 1 / (own + next + last);
    return {{star.node, blade.next, blade.last}, {own * scale, next * scale, last * scale}};
}

}  // namespace sinew
