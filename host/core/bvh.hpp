// A bounding-volume hierarchy over triangles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"

namespace sinew {

/// The shares of `a`, `b` and `c` in the point of their triangle that is nearest to `point`.
Vec3 nearest_shares(Vec3 point, Vec3 a, Vec3 b, Vec3 c);

/// A point on a triangle.
struct ClosestPoint {
    std::uint32_t triangle = 0;
    Vec3 shares;  ///< Of its corners a, b and c.
    Vec3 position;
};

class Bvh {
public:
    static constexpr std::uint32_t no_group = 0xFFFFFFFF;

    /// `groups` is empty, or labels each point; a triangle is in the group of its first corner.
    Bvh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const std::uint32_t> groups = {});

    /// The nearest point within `reach`, on a triangle that is not in the group `shunned`.
    [[nodiscard]] std::optional<ClosestPoint> nearest(Vec3 point, float reach, std::uint32_t shunned = no_group) const;

    /// Whether a triangle, of the group `only` if one is given, cuts the segment. Its very ends do not count.
    [[nodiscard]] bool blocks(Vec3 from, Vec3 to, std::uint32_t only = no_group) const;

private:
    struct Face {
        Vec3 a, b, c;
        std::uint32_t triangle, group;
    };
    /// A branch's first child follows it, and `past` is the node after all that it holds. A leaf has faces.
    struct Node {
        Box box;
        std::uint32_t past = 0, first_face = 0, face_count = 0;
        std::uint32_t group = no_group;  ///< Of all its faces, if they share one.
    };
    void grow(std::span<const std::uint64_t> keys, std::uint32_t begin, std::uint32_t end);

    std::vector<Face> faces_;
    std::vector<Node> nodes_;
};

}  // namespace sinew
