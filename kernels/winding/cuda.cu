// Patches by union-find over both sides of every triangle. The root of a triangle's front is a side of its patch's
// first triangle, and says whether the two agree.
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"
#include "kernels/winding/orientation.hpp"

namespace sinew::gpu {
namespace {

struct ShellWinding {
    ShellRings rings;
    std::uint32_t first_triangle;  ///< Inverted, so that it starts as zero.
};

struct WindingJob {
    const Vec3* points;
    const Triangle* triangles;
    const std::uint32_t *shell_of, *shell_sizes;
    std::uint32_t triangle_count;
    DepthField depths;
    OneRing* rings;
    ShellWinding* shells;
    FirstItems edges;
    std::uint32_t* edge_uses;  ///< At the first half-edge of each edge.
    DeviceSets sides;
    std::uint32_t* roots;   ///< Of each triangle's front.
    WindingPatch* patches;  ///< At the first triangle of each.
    std::int8_t* signs;

    __device__ std::uint32_t start(std::uint32_t edge) const { return corner_of(triangles[edge / 3], edge); }
    __device__ auto ends() const {
        return
            [this](std::uint32_t edge) { return sorted_ends(start(edge), corner_of(triangles[edge / 3], edge + 1)); };
    }
    __device__ bool is_traversed(std::uint32_t t) const {
        const std::uint32_t shell = shell_of[triangles[t].a];
        return !shells[shell].rings.is_one_patch(shell_sizes[shell]);
    }
};

__device__ void add_to_rings(const WindingJob& job, std::uint32_t index) {
    const Triangle t = job.triangles[index];
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t next = OneRing::mark(corner_of(t, corner + 1)),
                            last = OneRing::mark(corner_of(t, corner + 2));
        atomicXor(&job.rings[corner_of(t, corner)].unpaired, next ^ last);
        atomicAdd(&job.rings[corner_of(t, corner)].unbalanced, next - last);
        job.edge_uses[3 * index + corner] = 0;
    }
    std::uint32_t& first = job.shells[job.shell_of[t.a]].first_triangle;
    if (~index > latest(first)) atomicMax(&first, ~index);
    job.sides.parents[2 * index] = 2 * index;
    job.sides.parents[2 * index + 1] = 2 * index + 1;
    job.patches[index] = {};
}

__device__ void tally_ring(const WindingJob& job, std::uint32_t point) {
    const OneRing ring = job.rings[point];
    ShellRings& shell = job.shells[job.shell_of[point]].rings;
    if (ring.unpaired != 0 || ring.unbalanced != 0)
        atomicAdd(ring.unpaired != 0 ? &shell.boundary_points : &shell.flips, 1U);
}

__device__ void enter_edge(const WindingJob& job, std::uint32_t edge) {
    if (job.is_traversed(edge / 3)) job.edges.enter(edge, job.ends());
}

__device__ void count_edge(const WindingJob& job, std::uint32_t edge) {
    if (job.is_traversed(edge / 3)) atomicAdd(job.edge_uses + job.edges.find(job.ends()(edge), job.ends()), 1U);
}

__device__ void join_across_edges(const WindingJob& job, std::uint32_t t) {
    job.signs[t] = 0;  // Until the last step, whether it lies on its patch's boundary.
    for (std::uint32_t edge = 3 * t; edge < 3 * t + 3 && job.is_traversed(t); ++edge) {
        const std::uint32_t first = job.edges.find(job.ends()(edge), job.ends());
        if (job.edge_uses[first] != 2) {
            job.signs[t] = 1;
        } else if (first != edge) {
            const std::uint32_t disagree = job.start(first) == job.start(edge) ? 1 : 0;
            job.sides.join(2 * t, first / 3 * 2 + disagree);
            job.sides.join(2 * t + 1, first / 3 * 2 + 1 - disagree);
        }
    }
}

__device__ void size_patches(const WindingJob& job, std::uint32_t run) {
    const auto patch_of = [&](std::uint32_t t) {
        const ShellWinding& shell = job.shells[job.shell_of[job.triangles[t].a]];
        const bool traversed = job.is_traversed(t);
        const std::uint32_t root = job.roots[t] = traversed ? job.sides.root(2 * t) : 2 * ~shell.first_triangle;
        std::uint32_t& open = job.patches[root / 2].open;
        if ((traversed ? job.signs[t] != 0 : shell.rings.boundary_points > 0) && latest(open) == 0) atomicOr(&open, 1U);
        return root / 2;
    };
    each_stretch(run, job.triangle_count, patch_of, [&](std::uint32_t patch, std::uint32_t begin, std::uint32_t end) {
        atomicAdd(&job.patches[patch].size, end - begin);
    });
}

__device__ void weigh_patches(const WindingJob& job, std::uint32_t run) {
    const auto patch_of = [&](std::uint32_t t) { return job.roots[t] / 2; };
    each_stretch(run, job.triangle_count, patch_of, [&](std::uint32_t first, std::uint32_t begin, std::uint32_t end) {
        WindingPatch& patch = job.patches[first];
        const Vec3 origin = job.points[job.triangles[first].a];
        Fixed sum = 0;
        for (std::uint32_t k = begin; k < end; ++k) {
            if (!patch.counts(k)) continue;
            const Triangle t = job.triangles[k];
            const Fixed term = patch.term(job.points[t.a], job.points[t.b], job.points[t.c], origin, job.depths);
            sum += job.roots[k] % 2 == 0 ? term : 0 - term;
        }
        if (sum != 0) atomicAdd(&patch.outwardness, sum);
    });
}

__device__ void write_sign(const WindingJob& job, std::uint32_t t) {
    job.signs[t] = job.patches[job.roots[t] / 2].faces_inward() == (job.roots[t] % 2 != 0) ? 1 : -1;
}

}  // namespace

DeviceArray<std::int8_t> outward_signs(Session& session, const DeviceMesh& mesh, const DeviceSolid& solid,
                                       const std::uint32_t* shell_sizes) {
    const std::size_t points = mesh.points.size(), triangles = mesh.triangles.size();
    DeviceArray<std::int8_t> signs(session, triangles);
    Scratch scratch(session);
    const WindingJob job{mesh.points.data(),
                         mesh.triangles.data(),
                         mesh.shell_of.data(),
                         shell_sizes,
                         static_cast<std::uint32_t>(triangles),
                         {solid.view(), solid.squared_depths.data()},
                         scratch.filled<OneRing>(points),
                         scratch.filled<ShellWinding>(mesh.shell_count),
                         FirstItems::empty(scratch, 3 * triangles),
                         scratch.unwritten<std::uint32_t>(3 * triangles),
                         {scratch.unwritten<std::uint32_t>(2 * triangles)},
                         scratch.unwritten<std::uint32_t>(triangles),
                         scratch.unwritten<WindingPatch>(triangles),
                         signs.data()};
    for_each<add_to_rings>(session, triangles, job);
    for_each<tally_ring>(session, points, job);
    for_each<enter_edge>(session, 3 * triangles, job);
    for_each<count_edge>(session, 3 * triangles, job);
    for_each<join_across_edges>(session, triangles, job);
    for_each<size_patches>(session, run_count(triangles), job);
    for_each<weigh_patches>(session, run_count(triangles), job);
    for_each<write_sign>(session, triangles, job);
    return signs;
}

}  // namespace sinew::gpu
