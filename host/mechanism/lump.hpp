// A rigid set of triangles, and measures of its shape.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/bvh.hpp"

namespace sinew::machine {

inline constexpr Vec3 along_x{1, 0, 0}, upward{0, 1, 0}, along_z{0, 0, 1};

/// A point that stands for some area of a surface.
struct Spot {
    Vec3 point, normal;  ///< The normal has either sign.
    float area = 0;
};

/// The centre and the principal axes of an area.
struct Spread {
    float area = 0;
    Vec3 centre;
    std::array<Vec3, 3> axes{along_x, upward, along_z};  ///< The widest first.
    std::array<float, 3> widths{};                       ///< Standard deviations along them.
};

struct Interval {
    float low = Box::far, high = -Box::far;

    [[nodiscard]] float size() const { return high - low; }
    [[nodiscard]] float middle() const { return (low + high) / 2; }
};

struct Lump : Spread {
    std::vector<Vec3> corners;  ///< Three for each triangle.
    std::vector<Spot> spots;
    Box box;
    Bvh tree{{}, {}};
};

/// With about `spots` spots, spread evenly.
Lump make_lump(std::vector<Vec3> corners, std::size_t spots);

Spread spread_of(std::span<const Spot> spots);
Interval extent(std::span<const Vec3> points, Vec3 direction);

/// The extent of the area, without the share `trimmed` at each end: a door without its handle.
Interval bulk(std::span<const Spot> spots, Vec3 direction, float trimmed);

/// A shape as seen along an axis.
struct Disc {
    Vec3 centre, axis;
    float radius = 0, width = 0;
    float roundness = 0;  ///< The outline's least reach from the centre over its greatest: 0.87 for a hexagon.
};
Disc disc_of(std::span<const Vec3> points, Vec3 axis);

/// Whether nearly all of the lump, so moved, lies within `reach` of where the lump was.
bool maps_onto_itself(const Lump& lump, const Affine& map, float reach);

Affine turn_about(Vec3 pivot, Vec3 axis, float angle);
float distance_from_line(Vec3 point, Vec3 pivot, Vec3 axis);
Box grown(Box box, float margin);
bool overlap(const Box& a, const Box& b);

/// The coordinate axis within a few degrees of `direction`, or else `direction` with its greatest part positive.
Vec3 squared_up(Vec3 direction);

}  // namespace sinew::machine
