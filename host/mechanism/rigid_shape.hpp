// A rigid set of triangles, and its shape descriptors.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/bvh.hpp"

namespace sinew::mechanism {

inline constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// A surface sample and the area that it represents.
struct AreaSample {
    Vec3 point, normal;  ///< The normal has either sign.
    float area = 0;
};

/// The centroid and principal axes of a surface.
struct PrincipalAxes {
    float area = 0;
    Vec3 centre;
    std::array<Vec3, 3> axes{x_axis, y_axis, z_axis};  ///< The widest first.
    std::array<float, 3> widths{};                     ///< Standard deviations along them.
};

struct Interval {
    float low = Box::far, high = -Box::far;

    void add(float value) { *this = {std::min(low, value), std::max(high, value)}; }
    [[nodiscard]] float size() const { return high - low; }
    [[nodiscard]] float middle() const { return (low + high) / 2; }
};

struct RigidShape : PrincipalAxes {
    std::vector<Vec3> corners;  ///< Three for each triangle.
    std::vector<AreaSample> samples;
    Box box;
    Bvh bvh{{}, {}};
};

/// With about `sample_count` uniform surface samples.
RigidShape make_shape(std::vector<Vec3> corners, std::size_t sample_count);

PrincipalAxes principal_axes(std::span<const AreaSample> samples);
Interval extent(std::span<const Vec3> points, Vec3 direction);

/// The extent of the surface without the fraction `trimmed` at each end, such as a door without its handle.
Interval trimmed_extent(std::span<const AreaSample> samples, Vec3 direction, float trimmed);

/// A shape's bounding cylinder along an axis.
struct Disc {
    Vec3 centre, axis;
    float radius = 0, width = 0;
    float roundness = 0;  ///< The outline's inner radius over its outer: 0.87 for a hexagon.
};
Disc bounding_disc(std::span<const Vec3> points, Vec3 axis);

/// Whether `map` is a symmetry of the shape: nearly all samples map to within `tolerance` of the surface.
bool is_invariant(const RigidShape& shape, const Affine& map, float tolerance);

float distance_from_line(Vec3 point, Vec3 pivot, Vec3 axis);

/// The coordinate axis within a few degrees of `direction`, or else `direction` with its largest component positive.
Vec3 snap_to_axis(Vec3 direction);

}  // namespace sinew::mechanism
