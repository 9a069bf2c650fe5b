#include "surface.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "disjoint_sets.hpp"
#include "rotation.hpp"
#include "symmetry.hpp"
#include "welding.hpp"

namespace sinew {
namespace {

/// Moves the points by `to_new`, and brings the shells' boxes and areas along.
void move_surface(Surface& surface, const Affine& to_new, Vec3 origin, float unit) {
    for (Shell& shell : surface.shells) {
        shell.box = {};
        shell.area /= unit * unit;
    }
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        // A speck may lie absurdly far off. Squares of its distance must still fit a float.
        constexpr Vec3 limit{1e6F, 1e6F, 1e6F};
        const Vec3 scaled = highest(lowest((surface.points[k] - origin) / unit, limit), -limit);
        surface.points[k] = map_vector(to_new, scaled);
        surface.shells[surface.shell_of[k]].box.add(surface.points[k]);
    }
    surface.box = {};
    surface.area = 0;
    for (const Shell& shell : surface.shells) {
        if (shell.stray) continue;
        surface.box.add(shell.box);
        surface.area += shell.area;
    }
}

/// Labels the shells, and returns their areas in doubles, which hold the square of any float.
std::vector<double> label_shells(Surface& surface) {
    DisjointSets sets(surface.points.size());
    for (const Triangle& t : surface.triangles) {
        sets.join(t.a, t.b);
        sets.join(t.a, t.c);
    }
    std::uint32_t count = 0;
    surface.shell_of = sets.labels(count);
    surface.shells.resize(count);
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        Shell& shell = surface.shells[surface.shell_of[k]];
        shell.box.add(surface.points[k]);
        ++shell.point_count;
    }
    std::vector<double> areas(count);
    for (const Triangle& t : surface.triangles) {
        const Vec3 a = surface.points[t.a], b = surface.points[t.b], c = surface.points[t.c];
        const double ux = double{b.x} - a.x, uy = double{b.y} - a.y, uz = double{b.z} - a.z;
        const double vx = double{c.x} - a.x, vy = double{c.y} - a.y, vz = double{c.z} - a.z;
        const double x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
        areas[surface.shell_of[t.a]] += std::sqrt(x * x + y * y + z * z) / 2;
    }
    return areas;
}

/// Marks specks, and scraps far from the body, as stray. Returns the box of the rest.
Box mark_strays(Surface& surface, const std::vector<double>& areas, double total) {
    constexpr double bulk_share = 0.98;     // Of the area. The largest shells that make it up are never stray.
    constexpr float speck_size = 0.015F;    // In body lengths: about two voxels.
    constexpr float scrap_distance = 0.3F;  // In body lengths.
    std::vector<std::uint32_t> order(areas.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t shell) { return areas[shell]; });
    Box bulk;
    std::size_t rank = 0;
    for (double sum = 0; sum < bulk_share * total; ++rank) {
        sum += areas[order[rank]];
        bulk.add(surface.shells[order[rank]].box);
    }
    Box body = bulk;
    for (; rank < order.size(); ++rank) {
        Shell& shell = surface.shells[order[rank]];
        const Box gap{{}, highest(shell.box.low - bulk.high, bulk.low - shell.box.high)};
        shell.stray = areas[order[rank]] == 0 || shell.box.longest_side() < speck_size * bulk.longest_side() ||
                      gap.longest_side() > scrap_distance * bulk.longest_side();
        if (!shell.stray) body.add(shell.box);
    }
    const auto strays = std::ranges::stable_partition(
        surface.triangles, [&](const Triangle& t) { return !surface.shells[surface.shell_of[t.a]].stray; });
    surface.body_triangles = static_cast<std::uint32_t>(strays.begin() - surface.triangles.begin());
    return body;
}

/// The body's axes: x is the mirror's normal, and y and z follow the file's own axes within the mirror. Their order
/// and signs come from the shape alone, so that a model turned by quarter turns gets the same voxels.
Affine body_axes(const Surface& surface, Vec3 normal) {
    const Vec3 upright = std::abs(normal.y) < 0.7F ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    Vec3 axes[2];
    axes[0] = normalized(upright - normal * dot(upright, normal));
    axes[1] = cross(normal, axes[0]);
    float low[2] = {Box::far, Box::far}, high[2] = {-Box::far, -Box::far};
    double moment[2] = {};
    for (std::uint32_t k = 0; k < surface.body_triangles; ++k) {
        const Triangle t = surface.triangles[k];
        const Vec3 a = surface.points[t.a], b = surface.points[t.b], c = surface.points[t.c];
        const float area = length(cross(b - a, c - a)) / 2;
        for (int axis = 0; axis < 2; ++axis) {
            const float u = dot(axes[axis], a), v = dot(axes[axis], b), w = dot(axes[axis], c);
            low[axis] = std::min({low[axis], u, v, w});
            high[axis] = std::max({high[axis], u, v, w});
            moment[axis] += area * (u + v + w) / 3;
        }
    }
    for (int axis = 0; axis < 2; ++axis) {
        if (moment[axis] / surface.area < (low[axis] + high[axis]) / 2) axes[axis] = -axes[axis];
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
    if (total == 0 || total < 1e-7 * size * size) {
        context.refuse("its triangles have no area: they are all points or lines", "Export the model with its faces.");
    }

    for (std::size_t k = 0; k < areas.size(); ++k)
        surface.shells[k].area = static_cast<float>(areas[k] / (size * size));
    for (Vec3& point : surface.points) point = (point - body.centre()) / body.longest_side();
    move_surface(surface, {}, {}, 1);

    const MirrorPlane mirror =
        find_mirror_plane(surface.points, std::span(surface.triangles).first(surface.body_triangles), surface.area);
    const Affine axes = body_axes(surface, mirror.normal);
    move_surface(surface, inverse(axes), {}, 1);
    const Vec3 centre{mirror.offset * dot(mirror.normal, axes.x), surface.box.centre().y, surface.box.centre().z};
    const float unit = surface.box.longest_side();
    move_surface(surface, {}, centre, unit);

    surface.symmetry = mirror.symmetry;
    surface.frame = {body.centre() + map_vector(axes, centre) * body.longest_side(),
                     rotation_to_axes(axes.x, axes.y, axes.z), unit * body.longest_side()};
    return surface;
}

}  // namespace sinew
