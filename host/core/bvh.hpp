// A bounding-volume hierarchy over triangles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/box.hpp"
#include "kernels/bvh/build.hpp"

namespace sinew {

class Bvh {
public:
    static constexpr std::uint32_t no_group = no_bvh_group;

    /// `groups` is empty, or labels each point; a triangle is in the group of its first corner.
    Bvh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const std::uint32_t> groups = {});

    /// The closest point within `max_distance`, ignoring the triangles of `excluded_group`.
    [[nodiscard]] std::optional<ClosestPoint> nearest(Vec3 point, float max_distance,
                                                      std::uint32_t excluded_group = no_group) const;

    /// Whether a triangle (of `only_group`, if given) intersects the segment, excluding its end points.
    [[nodiscard]] bool blocks(Vec3 from, Vec3 to, std::uint32_t only_group = no_group) const;

private:
    BvhArrays tree_;
};

}  // namespace sinew
