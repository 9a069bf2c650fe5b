// A bounding-volume hierarchy over triangles.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"

namespace sinew {

/// Barycentric coordinates of the point of triangle `a`, `b`, `c` that is closest to `point`.
Vec3 closest_barycentric(Vec3 point, Vec3 a, Vec3 b, Vec3 c);

/// A point on a triangle.
struct ClosestPoint {
    std::uint32_t triangle = 0;
    Vec3 barycentric;
    Vec3 position;
};

class Bvh {
public:
    static constexpr std::uint32_t no_group = 0xFFFFFFFF;

    /// `groups` is empty, or labels each point; a triangle is in the group of its first corner.
    Bvh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const std::uint32_t> groups = {});

    /// The closest point within `max_distance`, ignoring the triangles of `excluded_group`.
    [[nodiscard]] std::optional<ClosestPoint> nearest(Vec3 point, float max_distance,
                                                      std::uint32_t excluded_group = no_group) const;

    /// Whether a triangle (of `only_group`, if given) intersects the segment, excluding its end points.
    [[nodiscard]] bool blocks(Vec3 from, Vec3 to, std::uint32_t only_group = no_group) const;

    /// Moves the faces to deformed `points` and updates the boxes. `triangles` are those given to the constructor, and
    /// `triangle_groups` labels each of them.
    void refit(std::span<const Vec3> points, std::span<const Triangle> triangles,
               std::span<const std::uint32_t> triangle_groups);

    /// Calls `visit` for each pair of triangles whose boxes overlap, unless they share a group other than `no_group`.
    /// Stops after `max_node_pairs` pairs of nodes.
    void for_each_overlap(std::size_t max_node_pairs,
                          const std::function<void(std::uint32_t, std::uint32_t)>& visit) const;

private:
    struct Face {
        Vec3 a, b, c;
        std::uint32_t triangle, group;

        [[nodiscard]] Box box() const { return {lowest(a, lowest(b, c)), highest(a, highest(b, c))}; }
    };
    /// Nodes are in depth-first order: a node's first child follows it, and `skip` is the first node after its subtree.
    /// Only leaves have faces.
    struct Node {
        Box box;
        std::uint32_t skip = 0, first_face = 0, face_count = 0;
        std::uint32_t group = no_group;  ///< Of all its faces, if they share one.
    };
    void build(std::span<const std::uint64_t> keys, std::uint32_t begin, std::uint32_t end);
    void fit_boxes();

    std::vector<Face> faces_;
    std::vector<Node> nodes_;
};

}  // namespace sinew
