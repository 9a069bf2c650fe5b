// The arithmetic of welding, for host and device.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// A fine lattice. A point is merged with the first of its cell. That one, if it lies against a wall, is merged with an
/// earlier first point across the wall, unless that has such a neighbour itself: so merges cannot chain along a row.
struct WeldLattice {
    Vec3 centre;
    double scale;

    /// The point's cell. `across` is the adjacent cell on each axis where the point is within the boundary margin.
    SINEW_HD HashKey cell(Vec3 point, HashKey& across) const {
        return {along(point.x, centre.x, across.a), along(point.y, centre.y, across.b),
                along(point.z, centre.z, across.c)};
    }

private:
    SINEW_HD std::uint32_t along(double value, double middle, std::uint32_t& across) const {
        constexpr double limit = 4e14;
        constexpr int fine_bits = 4;  // The margin is 1/16 of a cell: the rounding that exporters leave along a seam.
        const double cells = (value - middle) * scale, raised = cells > -limit ? cells : -limit;
        const double scaled = (raised < limit ? raised : limit) * (1 << fine_bits);
        // The half-cell offset keeps the centre plane, where a mirrored model has its seam, off the cell boundaries.
        const std::int64_t fine = static_cast<std::int64_t>(scaled) - (scaled < 0 ? 1 : 0) + (1 << (fine_bits - 1));
        const auto own = static_cast<std::uint32_t>(fine >> fine_bits);
        across = static_cast<std::uint32_t>(((fine + 1) >> fine_bits) + ((fine - 1) >> fine_bits)) - own;
        return own;
    }
};

/// Calls `visit(cell)` for each adjacent cell whose boundary the point is near.
template <typename Visit>
SINEW_HD void each_cell_across(const HashKey& own, const HashKey& across, const Visit& visit) {
    const unsigned near_axes =
        (own.a != across.a ? 1U : 0U) | (own.b != across.b ? 2U : 0U) | (own.c != across.c ? 4U : 0U);
    for (unsigned axes = near_axes; axes != 0; axes = (axes - 1) & near_axes) {
        visit(HashKey{(axes & 1) != 0 ? across.a : own.a, (axes & 2) != 0 ? across.b : own.b,
                      (axes & 4) != 0 ? across.c : own.c});
    }
}

/// A trimmed bounding box, so that a distant outlier does not coarsen the merge distance. There is at least one point.
inline Extent robust_box(std::span<const Vec3> points) {
    constexpr std::size_t sample_count = 1024;
    std::array<std::vector<float>, 3> axes;
    for (std::size_t k = 0; k < points.size(); k += points.size() / sample_count + 1) {
        axes[0].push_back(points[k].x);
        axes[1].push_back(points[k].y);
        axes[2].push_back(points[k].z);
    }
    for (auto& axis : axes) std::sort(axis.begin(), axis.end());
    const auto trimmed = [&](std::size_t one_in) {
        const std::size_t low = axes[0].size() / one_in, high = axes[0].size() - 1 - low;
        return Extent{{axes[0][low], axes[1][low], axes[2][low]}, {axes[0][high], axes[1][high], axes[2][high]}};
    };
    Extent box = trimmed(50);
    // In a low-polygon mesh, outliers can be more than 2% of the points.
    constexpr float max_spread = 50;
    const Extent core = trimmed(4);
    if (core.longest_side() > 0 && box.longest_side() > max_spread * core.longest_side()) return core;
    if (box.longest_side() > 0) return box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

inline WeldLattice weld_lattice(std::span<const Vec3> points) {
    constexpr double cells_per_side = 65536;
    const Extent box = points.empty() ? Extent{} : robust_box(points);
    return {box.centre(), box.longest_side() > 0 ? cells_per_side / box.longest_side() : 1};
}

/// A shell's area is summed in fixed point, in a unit that follows its own size.
struct AreaScale {
    double steps;  ///< In a square on the longest side of its box: as many as cannot overflow.

    static AreaScale for_mesh(std::size_t triangles) {
        return {static_cast<double>(Fixed{1} << (62 - std::bit_width(triangles)))};
    }

    [[nodiscard]] SINEW_HD double per_area(const Extent& box) const {
        const double side =
            fmax(fmax(double{box.high.x} - box.low.x, double{box.high.y} - box.low.y), double{box.high.z} - box.low.z);
        return side > 0 ? steps / (side * side) : 1;
    }
};

/// In double precision, which holds the square of any float. Only a triangle with no area has no steps.
SINEW_HD inline Fixed area_steps(Vec3 a, Vec3 b, Vec3 c, double per_area) {
    const double ux = double{b.x} - a.x, uy = double{b.y} - a.y, uz = double{b.z} - a.z;
    const double vx = double{c.x} - a.x, vy = double{c.y} - a.y, vz = double{c.z} - a.z;
    const double x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    const double steps = sqrt(x * x + y * y + z * z) / 2 * per_area;
    return steps > 0 ? static_cast<Fixed>(static_cast<long long>(steps)) + 1 : 0;
}

}  // namespace sinew
