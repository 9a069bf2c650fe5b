// Welding by hash tables that keep each key's first item. A radix sort of the 96-bit keys would take twice as many
// launches as all of this, and they could not be merged with those of other assets.
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"
#include "kernels/weld/lattice.hpp"

namespace sinew::gpu {
namespace {

struct WeldCounts {
    std::uint32_t points, triangles, shells;
};

struct ShellTally {
    SharedExtent box;
    Fixed area;
    std::uint32_t point_count;
};

/// Arrays over welded points, triangles and shells have room for as many as were given.
struct WeldJob {
    WeldLattice lattice;
    AreaScale area_scale;
    const Vec3* given_points;
    const Triangle* given_triangles;
    FirstItems cells, corners;
    std::uint32_t *firsts, *targets, *places;  ///< For each given point.
    std::uint8_t* has_earlier;
    std::uint32_t *welded, *shell_of;
    Vec3* points;
    Triangle* triangles;
    DeviceSets sets;
    ShellTally* tallies;
    ShellMeasure* shells;
    WeldCounts* counts;

    __device__ auto cell_of() const {
        return [this](std::uint32_t point) {
            HashKey across;
            return lattice.cell(given_points[point], across);
        };
    }
    __device__ Triangle moved(std::uint32_t t) const {
        return {welded[given_triangles[t].a], welded[given_triangles[t].b], welded[given_triangles[t].c]};
    }
    __device__ auto corners_of() const {
        return [this](std::uint32_t t) { return sorted_corners(moved(t)); };
    }

    /// Calls `visit` with each earlier point that is the first of a cell whose wall this one lies against.
    template <typename Visit>
    __device__ void each_earlier(std::uint32_t point, const Visit& visit) const {
        HashKey across;
        const HashKey own = lattice.cell(given_points[point], across);
        each_cell_across(own, across, [&](const HashKey& cell) {
            if (const std::uint32_t other = cells.find(cell, cell_of()); other < point) visit(other);
        });
    }
};

__device__ void enter_point(const WeldJob& job, std::uint32_t point) {
    job.cells.enter(point, job.cell_of());
    job.sets.parents[point] = point;
    job.tallies[point] = {};
}

__device__ void look_across(const WeldJob& job, std::uint32_t point) {
    job.firsts[point] = job.cells.find(job.cell_of()(point), job.cell_of());
    job.has_earlier[point] = 0;
    if (job.firsts[point] == point) job.each_earlier(point, [&](std::uint32_t) { job.has_earlier[point] = 1; });
}

__device__ void choose_target(const WeldJob& job, std::uint32_t point) {
    const std::uint32_t first = job.firsts[point];
    std::uint32_t target = first;
    if (job.has_earlier[first] != 0) {
        job.each_earlier(first, [&](std::uint32_t other) {
            if (target == first && job.has_earlier[other] == 0) target = other;
        });
    }
    job.targets[point] = target;
}

__device__ std::uint32_t is_kept_point(const WeldJob& job, std::uint32_t point) {
    return job.targets[point] == point ? 1 : 0;
}
__device__ void keep_point(const WeldJob& job, std::uint32_t point, std::uint32_t place, std::uint32_t kept) {
    job.places[point] = place;
    if (kept != 0) job.points[place] = job.given_points[point];
}
__device__ void follow_target(const WeldJob& job, std::uint32_t point) {
    job.welded[point] = job.places[job.targets[point]];
}

__device__ void enter_triangle(const WeldJob& job, std::uint32_t index) {
    const Triangle t = job.moved(index);
    if (!has_three_corners(t)) return;
    job.corners.enter(index, job.corners_of());
    job.sets.join(t.a, t.b);
    job.sets.join(t.a, t.c);
}
__device__ std::uint32_t is_kept_triangle(const WeldJob& job, std::uint32_t index) {
    return job.corners.find(job.corners_of()(index), job.corners_of()) == index ? 1 : 0;
}
__device__ void keep_triangle(const WeldJob& job, std::uint32_t index, std::uint32_t place, std::uint32_t kept) {
    if (kept != 0) job.triangles[place] = job.moved(index);
}

__device__ std::uint32_t begins_shell(const WeldJob& job, std::uint32_t point) {
    return point < job.counts->points && job.sets.parents[point] == point ? 1 : 0;
}
__device__ void number_shell(const WeldJob& job, std::uint32_t point, std::uint32_t shell, std::uint32_t /*begins*/) {
    job.places[point] = shell;
}

__device__ void tally_points(const WeldJob& job, std::uint32_t run) {
    const auto shell_of = [&](std::uint32_t point) { return job.shell_of[point] = job.places[job.sets.root(point)]; };
    each_stretch(run, job.counts->points, shell_of, [&](std::uint32_t shell, std::uint32_t begin, std::uint32_t end) {
        Extent box = Extent::none();
        for (std::uint32_t point = begin; point < end; ++point) box.add(job.points[point]);
        job.tallies[shell].box.add(box);
        atomicAdd(&job.tallies[shell].point_count, end - begin);
    });
}

__device__ void tally_triangles(const WeldJob& job, std::uint32_t run) {
    const auto shell_of = [&](std::uint32_t t) { return job.shell_of[job.triangles[t].a]; };
    each_stretch(run, job.counts->triangles, shell_of,
                 [&](std::uint32_t shell, std::uint32_t begin, std::uint32_t end) {
                     const double per_area = job.area_scale.per_area(job.tallies[shell].box.read());
                     Fixed sum = 0;
                     for (std::uint32_t k = begin; k < end; ++k) {
                         const Triangle t = job.triangles[k];
                         sum += area_steps(job.points[t.a], job.points[t.b], job.points[t.c], per_area);
                     }
                     atomicAdd(&job.tallies[shell].area, sum);
                 });
}

__device__ void measure_shell(const WeldJob& job, std::uint32_t shell) {
    if (shell >= job.counts->shells) return;
    const ShellTally& tally = job.tallies[shell];
    const Extent box = tally.box.read();
    job.shells[shell] = {box, static_cast<double>(tally.area) / job.area_scale.per_area(box), tally.point_count};
}

}  // namespace

WeldedShells weld(Session& session, std::span<const Vec3> given_points, std::span<const Triangle> given_triangles) {
    const std::size_t points = given_points.size(), triangles = given_triangles.size();
    auto mesh = std::make_unique<DeviceMesh>(session, points, triangles);
    const DeviceArray<ShellMeasure> shells(session, points);
    const DeviceArray<WeldCounts> counts(session, 1);
    Scratch scratch(session);
    const auto indices = [&] { return scratch.unwritten<std::uint32_t>(points); };
    const WeldJob job{weld_lattice(given_points),
                      AreaScale::for_mesh(triangles),
                      scratch.copy(given_points),
                      scratch.copy(given_triangles),
                      FirstItems::empty(scratch, points),
                      FirstItems::empty(scratch, triangles),
                      indices(),
                      indices(),
                      indices(),
                      scratch.unwritten<std::uint8_t>(points),
                      mesh->welded.data(),
                      mesh->shell_of.data(),
                      mesh->points.data(),
                      mesh->triangles.data(),
                      {indices()},
                      scratch.unwritten<ShellTally>(points),
                      shells.data(),
                      counts.data()};

    for_each<enter_point>(session, points, job);
    for_each<look_across>(session, points, job);
    for_each<choose_target>(session, points, job);
    scan<is_kept_point, keep_point>(session, points, job, &job.counts->points);
    for_each<follow_target>(session, points, job);
    for_each<enter_triangle>(session, triangles, job);
    scan<is_kept_triangle, keep_triangle>(session, triangles, job, &job.counts->triangles);
    scan<begins_shell, number_shell>(session, points, job, &job.counts->shells);
    for_each<tally_points>(session, run_count(points), job);
    for_each<tally_triangles>(session, run_count(triangles), job);
    for_each<measure_shell>(session, points, job);

    constexpr std::size_t usual_shells = 2048;
    WeldedShells result;
    shells.fetch(result.shells, usual_shells);
    const WeldCounts found = counts.download()[0];
    shells.settle(result.shells, found.shells);
    mesh->points.truncate(found.points);
    mesh->shell_of.truncate(found.points);
    mesh->triangles.truncate(found.triangles);
    mesh->body_triangles = found.triangles;
    mesh->unplaced_shells = result.shells;
    result.mesh = std::move(mesh);
    return result;
}

}  // namespace sinew::gpu
