// One block runs the whole search for the mirror plane, so the host waits only for the finished surface.
#include "kernels/frame/mirror_search.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned search_threads = 128;

struct BlockTeam {
    template <int n, typename AddItem>
    __device__ FixedSums<n> sum(std::uint32_t count, const AddItem& add) const {
        FixedSums<n> own{};
        for (std::uint32_t item = threadIdx.x; item < count; item += search_threads) add(item, own);
        return across_block<search_threads, Add>(own);
    }

    template <typename Work>
    __device__ void once(const Work& work) const {
        __syncthreads();
        if (threadIdx.x == 0) work();
        __syncthreads();
    }
};

/// All zero at first.
struct FrameState {
    MomentSums moments;
    Fixed all_shares;
    std::uint32_t body_triangles;
    MirrorCandidates candidates;
    MirrorPlane plane;
    SharedExtent span;
};

struct FrameJob {
    Vec3 centre;
    float unit, per_twice_area;
    Grid grid;
    const std::uint8_t* strays;
    const std::uint32_t* shell_of;
    Vec3* points;
    const Triangle* given_triangles;
    Triangle* triangles;  ///< Those of stray shells last.
    Fixed* shares_to;
    SurfaceSample* references;
    DeviceRows<IndexedPoint> cells;
    SharedExtent* shared_boxes;
    Extent* boxes;
    FrameState* state;
    BodyPlacement* placement;

    __device__ MirrorScorer scorer() const { return {grid, cells.starts, cells.items, references}; }
};

__device__ void centre_point(const FrameJob& job, std::uint32_t point) {
    job.points[point] = rescaled(job.points[point], job.centre, job.unit);
}

__device__ std::uint32_t is_of_body(const FrameJob& job, std::uint32_t t) {
    return job.strays[job.shell_of[job.given_triangles[t].a]] == 0 ? 1 : 0;
}
__device__ void rank_in_body(const FrameJob& job, std::uint32_t t, std::uint32_t before, std::uint32_t /*own*/) {
    job.shares_to[t] = before;  // It has no other use yet.
}
__device__ void put_strays_last(const FrameJob& job, std::uint32_t t) {
    const auto before = static_cast<std::uint32_t>(job.shares_to[t]);
    job.triangles[is_of_body(job, t) != 0 ? before : job.state->body_triangles + t - before] = job.given_triangles[t];
}

__device__ void sum_moments(std::size_t count, const FrameJob& job) {
    MomentSums sums{};
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Triangle t = job.triangles[k];
        job.shares_to[k] = k >= job.state->body_triangles ? 0
                                                          : add_moments(job.points[t.a], job.points[t.b],
                                                                        job.points[t.c], job.per_twice_area, sums);
    }
    sums = across_block<default_block, Add>(sums);
    if (threadIdx.x != 0) return;
    SINEW_UNROLL
    for (int k = 0; k < 10; ++k) atomicAdd(&job.state->moments.terms[k], sums.terms[k]);
}

__device__ Fixed triangle_share(const FrameJob& job, std::uint32_t t) {
    return job.shares_to[t];
}
__device__ void sum_shares(const FrameJob& job, std::uint32_t t, Fixed before, Fixed own) {
    job.shares_to[t] = before + own;
}

__device__ void draw_samples(std::size_t runs, const Sampler& sampler, const FrameState* state) {
    for (std::size_t run = first_item(); run < runs; run += item_stride()) {
        sampler.draw(state->body_triangles, static_cast<std::uint32_t>(run));
    }
}

__device__ void count_reference(const FrameJob& job, std::uint32_t k) {
    job.cells.count(sample_cell(job.grid, job.references[k].point));
}
__device__ void list_reference(const FrameJob& job, std::uint32_t k) {
    job.cells.add(sample_cell(job.grid, job.references[k].point), {job.references[k].point, k});
}

__device__ void search_for_mirror(const FrameJob& job) {
    if (blockIdx.x != 0) return;
    const MirrorPlane plane = find_mirror_plane(BlockTeam{}, job.scorer(), job.state->moments, job.state->candidates);
    if (threadIdx.x == 0) job.state->plane = plane;
}

__device__ void span_point(const FrameJob& job, std::uint32_t point) {
    if (job.strays[job.shell_of[point]] != 0) return;
    const Vec3 along = along_axes(mirror_axes(job.state->plane.normal), job.points[point]);
    job.state->span.add({along, along});
}

__device__ void settle_placement(const FrameJob& job) {
    if (blockIdx.x != 0) return;
    const FrameState& state = *job.state;
    BodyPlacement placement =
        settled_placement(BlockTeam{}, job.scorer(), state.plane, state.candidates.centroid, state.span.read());
    placement.body_triangles = state.body_triangles;
    if (threadIdx.x == 0) *job.placement = placement;
}

__device__ void place_point(const FrameJob& job, std::uint32_t point) {
    const Affine& axes = job.placement->axes;
    const Vec3 placed = job.points[point] =
        rescaled(along_axes(axes, job.points[point]), axes.origin, job.placement->unit);
    job.shared_boxes[job.shell_of[point]].add({placed, placed});
}

__device__ void read_shell_box(const FrameJob& job, std::uint32_t shell) {
    job.boxes[shell] = job.shared_boxes[shell].read();
}

}  // namespace

BodySurface place_body(Session& session, DeviceMesh& mesh, const BodyQuery& query) {
    const std::size_t points = mesh.points.size(), triangles = mesh.triangles.size(), shells = query.strays.size();
    DeviceArray<Triangle> given_triangles(session, triangles);
    given_triangles.swap(mesh.triangles);
    DeviceArray<SurfaceSample>(session, surface_sample_count).swap(mesh.samples);
    const DeviceArray<Extent> boxes(session, shells);
    const DeviceArray<BodyPlacement> placement(session, 1);
    const float unit = query.box.longest_side();
    const Grid grid = sample_grid((query.box.high - query.box.low) / unit);
    Scratch scratch(session);
    const FrameJob job{query.box.centre(),
                       unit,
                       0.5F / query.area,
                       grid,
                       scratch.copy(query.strays),
                       mesh.shell_of.data(),
                       mesh.points.data(),
                       given_triangles.data(),
                       mesh.triangles.data(),
                       scratch.unwritten<Fixed>(triangles),
                       scratch.unwritten<SurfaceSample>(reference_samples),
                       DeviceRows<IndexedPoint>::empty(scratch, cell_count(grid), reference_samples),
                       scratch.filled<SharedExtent>(shells),
                       boxes.data(),
                       scratch.filled<FrameState>(1),
                       placement.data()};
    const auto draw = [&](std::uint32_t count, bool any_winding, SurfaceSample* samples) {
        const Sampler sampler{job.points, job.triangles, job.shares_to, count, any_winding, samples};
        launch_each<draw_samples>(session, sampler.runs(), sampler, job.state);
    };

    for_each<centre_point>(session, points, job);
    scan<is_of_body, rank_in_body>(session, triangles, job, &job.state->body_triangles);
    for_each<put_strays_last>(session, triangles, job);
    launch_each<sum_moments>(session, triangles, job);
    scan<triangle_share, sum_shares>(session, triangles, job, &job.state->all_shares);
    draw(reference_samples, false, job.references);
    for_each<count_reference>(session, reference_samples, job);
    place(session, job.cells, cell_count(grid));
    for_each<list_reference>(session, reference_samples, job);
    launch_blocks<search_for_mirror, search_threads>(session, 1, job);
    for_each<span_point>(session, points, job);
    launch_blocks<settle_placement, search_threads>(session, 1, job);
    for_each<place_point>(session, points, job);
    for_each<read_shell_box>(session, shells, job);
    draw(surface_sample_count, true, mesh.samples.data());

    BodySurface surface;
    mesh.points.fetch(surface.points);
    mesh.triangles.fetch(surface.triangles);
    mesh.shell_of.fetch(surface.shell_of);
    mesh.welded.fetch(surface.welded);
    mesh.samples.fetch(surface.samples);
    boxes.fetch(surface.shell_boxes);
    surface.placement = placement.download()[0];
    mesh.body_triangles = surface.placement.body_triangles;
    mesh.shell_count = static_cast<std::uint32_t>(shells);
    mesh.unplaced_shells.clear();
    return surface;
}

}  // namespace sinew::gpu
