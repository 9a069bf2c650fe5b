#include "surface/surface.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/disjoint_sets.hpp"
#include "core/rotation.hpp"
#include "kernels/corner_prefetch.hpp"
#include "kernels/parallel.hpp"
#include "surface/merge_by_distance.hpp"
#include "surface/symmetry.hpp"

namespace sinew {
namespace {

constexpr std::size_t points_per_task = 16384;

/// Calls `visit(shell, points)` for each run of consecutive points of one shell.
template <typename Visit>
void each_shell_run(const Surface& surface, const Visit& visit) {
    for (std::size_t begin = 0, end = 1; begin < surface.points.size(); begin = end++) {
        while (end < surface.points.size() && surface.shell_of[end] == surface.shell_of[begin]) ++end;
        visit(surface.shell_of[begin], std::span(surface.points).subspan(begin, end - begin));
    }
}

/// Sets the shells' boxes and counts, and the box of those that are not stray.
void measure_shells(Surface& surface) {
    for (Shell& shell : surface.shells) shell = {.area = shell.area, .stray = shell.stray};
    surface.box = {};
    each_shell_run(surface, [&](std::uint32_t index, std::span<const Vec3> points) {
        const Box box = bounding_box(points);
        Shell& shell = surface.shells[index];
        shell.box.add(box);
        shell.point_count += static_cast<std::uint32_t>(points.size());
        if (!shell.stray) surface.box.add(box);
    });
}

/// Makes `origin` the origin, and `unit` the unit of length.
void rescale(Surface& surface, Vec3 origin, float unit) {
    const auto scaled = [=](Vec3 point) {
        // Clamp distant outliers, so that squared distances fit in a float.
        constexpr Vec3 limit{1e6F, 1e6F, 1e6F};
        return highest(lowest((point - origin) / unit, limit), -limit);
    };
    parallel_each(surface.points.size(), points_per_task,
                  [&](std::size_t k) { surface.points[k] = scaled(surface.points[k]); });
    surface.box = {scaled(surface.box.low), scaled(surface.box.high)};
    for (Shell& shell : surface.shells) shell.box = {scaled(shell.box.low), scaled(shell.box.high)};
}

/// Gives each shell its area, measured in `unit` squared.
void set_areas(Surface& surface, const std::vector<double>& areas, double unit) {
    surface.area = 0;
    for (std::size_t k = 0; k < areas.size(); ++k) {
        surface.shells[k].area = static_cast<float>(areas[k] / (unit * unit));
        if (!surface.shells[k].stray) surface.area += surface.shells[k].area;
    }
}

/// In double precision, which holds the square of any float.
double exact_area(Vec3 a, Vec3 b, Vec3 c) {
    const double ux = double{b.x} - a.x, uy = double{b.y} - a.y, uz = double{b.z} - a.z;
    const double vx = double{c.x} - a.x, vy = double{c.y} - a.y, vz = double{c.z} - a.z;
    const double x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    return std::sqrt(x * x + y * y + z * z) / 2;
}

/// Labels and measures the shells, and returns their areas.
std::vector<double> label_shells(Surface& surface) {
    std::vector<double> area_at(surface.points.size());  // Of the triangles that begin at each point.
    parallel_both(
        [&] {
            DisjointSets sets(surface.points.size());
            for (const Triangle& t : surface.triangles) {
                sets.join(t.a, t.b);
                sets.join(t.a, t.c);
            }
            std::uint32_t count = 0;
            surface.shell_of = sets.labels(count);
            surface.shells.resize(count);
        },
        [&] {
            for (const Triangle& t : surface.triangles) {
                prefetch_corners(surface.points.data(), surface.triangles, t);
                prefetch_corners(area_at.data(), surface.triangles, t);
                area_at[t.a] += exact_area(surface.points[t.a], surface.points[t.b], surface.points[t.c]);
            }
        });
    std::vector<double> areas(surface.shells.size());
    for (std::size_t k = 0; k < area_at.size(); ++k) areas[surface.shell_of[k]] += area_at[k];
    measure_shells(surface);
    return areas;
}

/// Marks tiny shells, and small ones far from the body, as stray. Returns the box of the rest.
Box mark_strays(Surface& surface, const std::vector<double>& areas, double total) {
    constexpr double main_area_fraction = 0.98;  // Of the area. The largest shells that make it up are the body.
    constexpr double max_speck_fraction = 0.05;  // Of the area.
    constexpr float min_shell_size = 0.015F;     // In body lengths: about two voxels.
    constexpr float max_shell_distance = 0.3F;   // In body lengths.
    std::vector<std::uint32_t> order(areas.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t shell) { return areas[shell]; });
    Box main_box;
    std::size_t rank = 0;
    for (double sum = 0; sum < main_area_fraction * total; ++rank) {
        sum += areas[order[rank]];
        main_box.add(surface.shells[order[rank]].box);
    }
    const auto is_speck = [&](const Shell& shell) {
        return shell.box.longest_side() < min_shell_size * main_box.longest_side();
    };
    double speck_area = 0;
    for (std::size_t k = 0; k < areas.size(); ++k) speck_area += is_speck(surface.shells[k]) ? areas[k] : 0;
    // Unless the model is made of specks, all are stray, or adding some would change which of the others are.
    const bool few_specks = speck_area < max_speck_fraction * total;
    Box body;
    for (std::size_t k = 0; k < order.size(); ++k) {
        Shell& shell = surface.shells[order[k]];
        const Box gap{{}, shell.box.gap_to(main_box)};
        const bool distant = gap.longest_side() > max_shell_distance * main_box.longest_side();
        shell.stray = k < rank ? few_specks && is_speck(shell) : areas[order[k]] == 0 || is_speck(shell) || distant;
        if (!shell.stray) body.add(shell.box);
    }
    surface.body_triangles = static_cast<std::uint32_t>(surface.triangles.size());
    if (std::ranges::none_of(surface.shells, &Shell::stray)) return body;
    const auto strays = std::ranges::stable_partition(
        surface.triangles, [&](const Triangle& t) { return !surface.shells[surface.shell_of[t.a]].stray; });
    surface.body_triangles = static_cast<std::uint32_t>(strays.begin() - surface.triangles.begin());
    return body;
}

/// The axes of body space: x is the mirror plane's normal, and y and z are the file's axes projected into that plane.
/// Their order and signs depend only on the shape, so a model rotated by multiples of 90° gets the same voxels.
Affine body_axes(const Surface& surface, const MirrorPlane& mirror) {
    const Vec3 normal = mirror.normal;
    const Vec3 upright = std::abs(normal.y) < 0.7F ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    Vec3 axes[2];
    axes[0] = normalized(upright - normal * dot(upright, normal));
    axes[1] = cross(normal, axes[0]);
    float low[2] = {Box::far, Box::far}, high[2] = {-Box::far, -Box::far};
    each_shell_run(surface, [&](std::uint32_t shell, std::span<const Vec3> points) {
        if (surface.shells[shell].stray) return;
        for (const Vec3 point : points) {
            for (int axis = 0; axis < 2; ++axis) {
                low[axis] = std::min(low[axis], dot(axes[axis], point));
                high[axis] = std::max(high[axis], dot(axes[axis], point));
            }
        }
    });
    for (int axis = 0; axis < 2; ++axis) {
        if (dot(axes[axis], mirror.centroid) < (low[axis] + high[axis]) / 2) axes[axis] = -axes[axis];
    }
    if (high[1] - low[1] > 1.001F * (high[0] - low[0])) std::swap(axes[0], axes[1]);
    return {cross(axes[0], axes[1]), axes[0], axes[1], {}};
}

}  // namespace

Surface weld(Context& context, const Mesh& mesh) {
    Surface surface;
    surface.points = merge_points(mesh.points, surface.welded);
    surface.triangles = distinct_triangles(mesh.triangles, surface.welded);
    const std::vector<double> areas = label_shells(surface);
    const double total = std::accumulate(areas.begin(), areas.end(), 0.0);
    const Box body = total > 0 ? mark_strays(surface, areas, total) : Box{};
    const double size = body.longest_side();
    if (total > 0 && (size > 1e30 || size < 1e-30)) {
        context.refuse("the model's size is beyond what single precision can work with", "Export it at a usual scale.");
    }
    if (total == 0) {
        context.refuse("its triangles have no area: they are all points or lines", "Export the model with its faces.");
    }
    if (total < 1e-7 * size * size) {
        context.refuse("its triangles have next to no area for its size: they are lines, or lie very far apart",
                       "Export one model, with its faces and without distant parts.");
    }
    rescale(surface, body.centre(), body.longest_side());
    set_areas(surface, areas, size);

    const MirrorPlane mirror =
        find_mirror_plane(surface.points, std::span(surface.triangles).first(surface.body_triangles), surface.area);
    const Affine axes = body_axes(surface, mirror), to_axes = inverse(axes);
    parallel_each(surface.points.size(), points_per_task,
                  [&](std::size_t k) { surface.points[k] = map_vector(to_axes, surface.points[k]); });
    measure_shells(surface);
    const Vec3 centre{mirror.offset * dot(mirror.normal, axes.x), surface.box.centre().y, surface.box.centre().z};
    const float unit = surface.box.longest_side();
    rescale(surface, centre, unit);
    set_areas(surface, areas, size * unit);

    surface.symmetry = mirror.symmetry;
    surface.frame = {body.centre() + map_vector(axes, centre) * body.longest_side(),
                     rotation_to_axes(axes.x, axes.y, axes.z), unit * body.longest_side()};
    return surface;
}

}  // namespace sinew
