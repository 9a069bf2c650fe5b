// The queries of a bounding-volume hierarchy over triangles, wherever its arrays live. host/core/bvh.hpp builds one.
#pragma once

#include <cstdint>

#include "kernels/vec_math.hpp"

namespace sinew {

inline constexpr std::uint32_t no_bvh_group = 0xFFFFFFFF, no_triangle = 0xFFFFFFFF;

struct BvhFace {
    Vec3 a, b, c;
    std::uint32_t triangle = 0, group = 0;
};

/// Nodes are in depth-first order: a node's first child follows it, and `skip` is the first node after its subtree.
/// Only leaves have faces.
struct BvhNode {
    Vec3 low, high;
    std::uint32_t skip = 0, first_face = 0, face_count = 0;
    std::uint32_t group = no_bvh_group;  ///< Of all its faces, if they share one.

    [[nodiscard]] SINEW_HD float squared_distance(Vec3 point) const {
        return squared_length(highest(highest(low - point, point - high), {}));
    }
};

/// A point on a triangle.
struct ClosestPoint {
    std::uint32_t triangle = 0;
    Vec3 barycentric;
    Vec3 position;
};

/// Barycentric coordinates of the point of triangle `a`, `b`, `c` that is closest to `point`.
SINEW_HD inline Vec3 closest_barycentric(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 u = b - a, v = c - a, w = point - a;
    const float uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), uw = dot(u, w), vw = dot(v, w);
    const float determinant = uu * vv - uv * uv, beta = vv * uw - uv * vw, gamma = uu * vw - uv * uw;
    const bool degenerate = determinant <= 1e-6F * uu * vv;
    if (!degenerate && beta >= 0 && gamma >= 0 && beta + gamma <= determinant) {
        const float rest = 1 - (beta + gamma) / determinant;
        return {rest > 0 ? rest : 0, beta / determinant, gamma / determinant};
    }
    Vec3 best{1, 0, 0};
    float min_squared_distance = INFINITY;
    const auto try_edge = [&](Vec3 from, Vec3 to, Vec3 from_barycentric, Vec3 to_barycentric) {
        const float along = segment_parameter(point, from, to);
        const float squared_distance = squared_length(lerp(from, to, along) - point);
        if (!(squared_distance < min_squared_distance)) return;
        best = lerp(from_barycentric, to_barycentric, along);
        min_squared_distance = squared_distance;
    };
    if (degenerate || gamma < 0) try_edge(a, b, {1, 0, 0}, {0, 1, 0});
    if (degenerate || beta < 0) try_edge(a, c, {1, 0, 0}, {0, 0, 1});
    if (degenerate || beta + gamma > determinant) try_edge(b, c, {0, 1, 0}, {0, 0, 1});
    return best;
}

/// A segment, without its end points.
class SightLine {
public:
    SINEW_HD SightLine(Vec3 from, Vec3 to)
        : from_(from), span_(to - from), inverse_{inverse(span_.x), inverse(span_.y), inverse(span_.z)} {}

    [[nodiscard]] SINEW_HD bool meets(const BvhNode& node) const {
        const Vec3 low = parameters_at(node.low), high = parameters_at(node.high);
        const Vec3 entries = lowest(low, high), exits = highest(low, high);
        return !(greater(greater(entries.x, entries.y), greater(entries.z, end_margin)) >
                 lesser(lesser(exits.x, exits.y), lesser(exits.z, 1)));
    }

    /// Möller and Trumbore, 1997.
    [[nodiscard]] SINEW_HD bool meets(const BvhFace& face) const {
        const Vec3 u = face.b - face.a, v = face.c - face.a, w = from_ - face.a, p = cross(span_, v);
        const float determinant = dot(u, p);
        if (determinant == 0) return false;
        const float beta = dot(w, p) / determinant;
        if (beta < 0 || beta > 1) return false;
        const Vec3 q = cross(w, u);
        const float gamma = dot(span_, q) / determinant, along = dot(v, q) / determinant;
        return gamma >= 0 && beta + gamma <= 1 && along > end_margin && along < 1 - end_margin;
    }

private:
    /// Intersections within this fraction of either end are ignored.
    static constexpr float end_margin = 1e-3F;

    SINEW_HD static float inverse(float value) { return fabsf(value) > 1e-20F ? 1 / value : 1e20F; }
    SINEW_HD static float greater(float a, float b) { return a > b ? a : b; }
    SINEW_HD static float lesser(float a, float b) { return a < b ? a : b; }
    [[nodiscard]] SINEW_HD Vec3 parameters_at(Vec3 corner) const {
        return {(corner.x - from_.x) * inverse_.x, (corner.y - from_.y) * inverse_.y,
                (corner.z - from_.z) * inverse_.z};
    }

    Vec3 from_, span_, inverse_;
};

struct BvhView {
    const BvhNode* nodes = nullptr;
    const BvhFace* faces = nullptr;
    std::uint32_t node_count = 0;

    /// The closest point within `max_distance`, ignoring the triangles of `excluded_group`. It may be on `no_triangle`.
    [[nodiscard]] SINEW_HD ClosestPoint nearest(Vec3 point, float max_distance, std::uint32_t excluded_group) const {
        ClosestPoint best{no_triangle, {}, {}};
        float min_squared_distance = max_distance * max_distance;
        std::uint32_t stack[66];  // Each level of the tree uses up one of a key's 64 bits.
        int count = 0;
        if (node_count > 0) stack[count++] = 0;
        while (count > 0) {
            const std::uint32_t index = stack[--count];
            const BvhNode& node = nodes[index];
            if ((excluded_group != no_bvh_group && node.group == excluded_group) ||
                node.squared_distance(point) > min_squared_distance)
                continue;
            if (node.face_count == 0) {
                const std::uint32_t first = index + 1, second = nodes[first].skip;
                const bool swapped = nodes[second].squared_distance(point) < nodes[first].squared_distance(point);
                stack[count++] = swapped ? first : second;
                stack[count++] = swapped ? second : first;
            }
            for (std::uint32_t k = node.first_face; k < node.first_face + node.face_count; ++k) {
                const BvhFace& face = faces[k];
                if (face.group == excluded_group) continue;
                const Vec3 barycentric = closest_barycentric(point, face.a, face.b, face.c);
                const Vec3 position = face.a * barycentric.x + face.b * barycentric.y + face.c * barycentric.z;
                const float squared_distance = squared_length(position - point);
                if (!(squared_distance < min_squared_distance)) continue;
                min_squared_distance = squared_distance;
                best = {face.triangle, barycentric, position};
            }
        }
        return best;
    }

    /// Calls `hit(group)` for each triangle that meets the line and whose group is still `wanted(group)`, until it
    /// returns true. Returns whether it did.
    template <typename Wanted, typename Hit>
    SINEW_HD bool trace(const SightLine& line, const Wanted& wanted, const Hit& hit) const {
        for (std::uint32_t index = 0; index < node_count;) {
            const BvhNode& node = nodes[index];
            if ((node.group != no_bvh_group && !wanted(node.group)) || !line.meets(node)) {
                index = node.skip;
                continue;
            }
            for (std::uint32_t k = node.first_face; k < node.first_face + node.face_count; ++k) {
                if (wanted(faces[k].group) && line.meets(faces[k]) && hit(faces[k].group)) return true;
            }
            ++index;
        }
        return false;
    }
};

}  // namespace sinew
