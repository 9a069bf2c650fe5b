// The search for triangles that pass through others, in a tree of boxes that is implicit in the triangles' order.
#pragma once

#include "kernels/skin/deform.hpp"

namespace sinew {

/// A posed point, and the rigid body that holds all of it, if one does.
struct BodyPoint {
    Vec3 position;
    std::uint32_t body;
};

/// `pose` and `bodies` have an entry for each joint, and `morph_weights` one for each morph.
SINEW_HD inline BodyPoint body_point(const SkinnedView& skin, const Affine* pose, const std::uint16_t* bodies,
                                     const float* morph_weights, std::size_t vertex) {
    const WeightsView& weights = skin.weights;
    const std::size_t first = vertex * weights.influences;
    std::uint32_t body = bodies[weights.joints[first]];
    for (std::size_t slot = first + 1; slot < first + weights.influences; ++slot) {
        if (weights.values[slot] > 0 && bodies[weights.joints[slot]] != body) body = IntersectionSearch::no_body;
    }
    const Vec3 rest = morphed_point(skin, morph_weights, vertex);
    if (body != IntersectionSearch::no_body) return {map_point(pose[weights.joints[first]], rest), body};
    return {map_point(blend_pose(weights, vertex, pose), rest), body};
}

struct BodyBox {
    Vec3 low, high;
    std::uint32_t body;  ///< Of all that it holds, if that is one.

    SINEW_HD void add(Vec3 other_low, Vec3 other_high, std::uint32_t other_body) {
        low = lowest(low, other_low);
        high = highest(high, other_high);
        body = body == other_body ? body : IntersectionSearch::no_body;
    }

    /// Most boxes miss, on no axis that could be predicted, so there is one branch and not seven.
    [[nodiscard]] SINEW_HD bool may_cut(const BodyBox& other) const {
        const Vec3 from = highest(low, other.low), to = lowest(high, other.high);
        return (static_cast<int>(from.x <= to.x) & static_cast<int>(from.y <= to.y) & static_cast<int>(from.z <= to.z) &
                (static_cast<int>(body != other.body) | static_cast<int>(body == IntersectionSearch::no_body))) != 0;
    }
};

/// Level 0 has a box for each triangle, level 1 the leaves, and each further level a box for every `fan_out` below.
struct BoxLevels {
    static constexpr std::uint32_t fan_out = 4;
    static constexpr int most_levels = 17;

    int top = 0;
    std::uint32_t starts[most_levels + 1] = {};

    explicit BoxLevels(std::size_t triangles) {
        starts[1] = static_cast<std::uint32_t>(triangles);
        for (; top == 0 || size(top) > fan_out; ++top)
            starts[top + 2] = starts[top + 1] + (size(top) + fan_out - 1) / fan_out;
    }

    [[nodiscard]] SINEW_HD std::uint32_t size(int level) const { return starts[level + 1] - starts[level]; }
    [[nodiscard]] SINEW_HD std::uint32_t boxes() const { return starts[top + 1]; }
    [[nodiscard]] SINEW_HD std::uint32_t end_of_children(int level, std::uint32_t index) const {
        return (index + 1) * fan_out < size(level - 1) ? (index + 1) * fan_out : size(level - 1);
    }
};

/// One pose's points and boxes.
struct PosedTree {
    const Triangle* triangles;
    const std::uint32_t* order;
    const BodyPoint* points;
    BodyBox* boxes;
};

SINEW_HD inline void fit_triangle_box(const PosedTree& tree, std::uint32_t index) {
    const Triangle triangle = tree.triangles[tree.order[index]];
    const BodyPoint &a = tree.points[triangle.a], &b = tree.points[triangle.b], &c = tree.points[triangle.c];
    BodyBox box{a.position, a.position, a.body};
    box.add(b.position, b.position, b.body);
    box.add(c.position, c.position, c.body);
    tree.boxes[index] = box;
}

/// After the level below.
SINEW_HD inline void fit_parent_box(const PosedTree& tree, const BoxLevels& levels, int level, std::uint32_t index) {
    const BodyBox* const below = tree.boxes + levels.starts[level - 1];
    std::uint32_t child = index * BoxLevels::fan_out;
    BodyBox box = below[child];
    for (const std::uint32_t end = levels.end_of_children(level, index); ++child < end;)
        box.add(below[child].low, below[child].high, below[child].body);
    tree.boxes[levels.starts[level] + index] = box;
}

/// Whether an edge of `edges` goes through the inside of `face`.
SINEW_HD inline bool pierces(const BodyPoint* points, Triangle edges, Triangle face) {
    constexpr float depth = 1e-6F;  // That both ends must lie from the face's plane.
    const Vec3 a = points[face.a].position, b = points[face.b].position, c = points[face.c].position;
    const Vec3 normal = cross(b - a, c - a);
    const float margin = depth * length(normal);
    const auto passes = [&](Vec3 from, Vec3 to, float before, float after) {
        if (!((before < -margin && after > margin) || (before > margin && after < -margin))) return false;
        const Vec3 p = lerp(from, to, before / (before - after));
        return dot(cross(b - a, p - a), normal) > 0 && dot(cross(c - b, p - b), normal) > 0 &&
               dot(cross(a - c, p - c), normal) > 0;
    };
    const Vec3 u = points[edges.a].position, v = points[edges.b].position, w = points[edges.c].position;
    const float at_u = dot(u - a, normal), at_v = dot(v - a, normal), at_w = dot(w - a, normal);
    return passes(u, v, at_u, at_v) || passes(v, w, at_v, at_w) || passes(w, u, at_w, at_u);
}

/// Triangles that share a corner never do.
SINEW_HD inline bool triangles_intersect(const BodyPoint* points, Triangle s, Triangle t) {
    const auto in_t = [&](std::uint32_t corner) {
        return static_cast<int>(corner == t.a) | static_cast<int>(corner == t.b) | static_cast<int>(corner == t.c);
    };
    return (in_t(s.a) | in_t(s.b) | in_t(s.c)) == 0 && (pierces(points, s, t) || pierces(points, t, s));
}

/// Calls `mark(triangle)` for both of each intersecting pair of which one is in `leaf`, and the other in it or after.
/// The walk needs no stack: it starts at the leaf, and rises whenever it has passed the last child of a box.
template <typename Mark>
SINEW_HD void search_from_leaf(const PosedTree& tree, const BoxLevels& levels, std::uint32_t leaf, const Mark& mark) {
    // Many coincident triangles would take quadratic time. A leaf of a clean mesh meets about ten others.
    constexpr int most_leaves = 200;
    constexpr std::uint32_t fan_out = BoxLevels::fan_out;
    const BodyBox own = tree.boxes[levels.starts[1] + leaf];
    int level = 1, met = 0;
    for (std::uint32_t index = leaf; index < levels.size(level) && met < most_leaves;) {
        const BodyBox& other = tree.boxes[levels.starts[level] + index];
        if (own.may_cut(other)) {
            if (level > 1) {
                --level;
                index *= fan_out;
                continue;
            }
            ++met;
            for (std::uint32_t s = leaf * fan_out; s < levels.end_of_children(1, leaf); ++s) {
                if (!tree.boxes[s].may_cut(other)) continue;
                for (std::uint32_t t = index == leaf ? s + 1 : index * fan_out; t < levels.end_of_children(1, index);
                     ++t) {
                    if (!tree.boxes[s].may_cut(tree.boxes[t]) ||
                        !triangles_intersect(tree.points, tree.triangles[tree.order[s]], tree.triangles[tree.order[t]]))
                        continue;
                    mark(tree.order[s]);
                    mark(tree.order[t]);
                }
            }
        }
        for (++index; index % fan_out == 0 && level < levels.top; ++level) index /= fan_out;
    }
}

}  // namespace sinew
