#include <atomic>

#include "kernels/corner_prefetch.hpp"
#include "kernels/cpu_surface.hpp"
#include "kernels/disjoint_sets.hpp"
#include "kernels/parallel.hpp"
#include "kernels/weld/lattice.hpp"
#include "kernels/weld/merging.hpp"

namespace sinew::cpu {
namespace {

/// Works on the triangles as they were given, since a duplicate joins nothing new.
std::vector<std::uint32_t> label_shells(std::size_t points, std::span<const Triangle> triangles,
                                        std::span<const std::uint32_t> welded, std::uint32_t& count) {
    DisjointSets sets(points);
    for (const Triangle& given : triangles) {
        const Triangle t{welded[given.a], welded[given.b], welded[given.c]};
        if (!has_three_corners(t)) continue;
        const std::uint32_t a = sets.root(t.a), b = sets.root(t.b), c = sets.root(t.c);
        if (((a ^ b) | (a ^ c)) == 0) continue;
        sets.join(a, b);
        sets.join(a, c);
    }
    return sets.labels(count);
}

void measure_areas(const BodySurface& surface, AreaScale scale, std::span<ShellMeasure> shells) {
    constexpr std::size_t triangles_per_task = 8192;
    std::vector<Fixed> steps(shells.size());
    std::vector<double> per_area(shells.size());
    for (std::size_t shell = 0; shell < shells.size(); ++shell) per_area[shell] = scale.per_area(shells[shell].box);
    parallel_ranges(surface.triangles.size(), triangles_per_task, [&](std::size_t begin, std::size_t end) {
        const Vec3* const points = surface.points.data();
        while (begin < end) {
            const std::uint32_t shell = surface.shell_of[surface.triangles[begin].a];
            Fixed sum = 0;
            for (; begin < end && surface.shell_of[surface.triangles[begin].a] == shell; ++begin) {
                const Triangle& t = surface.triangles[begin];
                prefetch_corners(points, surface.triangles, t);
                sum += area_steps(points[t.a], points[t.b], points[t.c], per_area[shell]);
            }
            std::atomic_ref(steps[shell]).fetch_add(sum, std::memory_order_relaxed);
        }
    });
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        shells[shell].area = static_cast<double>(steps[shell]) / per_area[shell];
    }
}

}  // namespace

std::vector<ShellMeasure> shell_boxes(const BodySurface& surface, std::size_t count) {
    std::vector<ShellMeasure> shells(count, {Extent::none()});
    for (std::size_t begin = 0, end = 0; begin < surface.points.size(); begin = end) {
        const std::uint32_t shell = surface.shell_of[begin];
        Extent box = shells[shell].box;
        for (; end < surface.points.size() && surface.shell_of[end] == shell; ++end) box.add(surface.points[end]);
        shells[shell].box = box;
        shells[shell].point_count += static_cast<std::uint32_t>(end - begin);
    }
    return shells;
}

std::vector<ShellMeasure> weld(std::span<const Vec3> points, std::span<const Triangle> triangles,
                               BodySurface& surface) {
    surface.points = merge_points(points, surface.welded);
    std::vector<ShellMeasure> shells;
    parallel_both([&] { surface.triangles = distinct_triangles(triangles, surface.welded); },
                  [&] {
                      std::uint32_t count = 0;
                      surface.shell_of = label_shells(surface.points.size(), triangles, surface.welded, count);
                      shells = shell_boxes(surface, count);
                  });
    measure_areas(surface, AreaScale::for_mesh(triangles.size()), shells);
    return shells;
}

}  // namespace sinew::cpu
