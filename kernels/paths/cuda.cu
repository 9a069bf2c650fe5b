// One block relaxes a front of voxels until no cost falls, as Bellman and Ford do.
#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/paths/steps.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned path_threads = 512;

struct PathJob {
    SolidView solid;
    const std::uint32_t *cells, *squared_depths;
    std::uint32_t voxels, root;
    std::uint32_t* costs;  ///< The bits of floats.
    float* shallowness;
    std::uint32_t *last_round, *fronts;  ///< The last round that each voxel was listed for, and two lists.
    std::uint32_t *parents, *steps, *reach;

    /// Calls `visit(neighbour, step)`, in the order of their cells.
    template <typename Visit>
    __device__ void each_neighbour(std::uint32_t voxel, const Visit& visit) const {
        const Cell cell = cell_at(solid.grid, cells[voxel]);
        for (int k = 0; k < 27; ++k) {
            const int x = k % 3 - 1, y = k / 3 % 3 - 1, z = k / 9 - 1;
            const Cell other{cell.x + x, cell.y + y, cell.z + z};
            if (k != 13 && solid.has(other)) visit(solid.voxel(other), step_cost(x, y, z));
        }
    }

    __device__ std::uint32_t offer(std::uint32_t cost, std::uint32_t from, std::uint32_t to, std::uint32_t step) const {
        return bits_of(cost_after(float_of(cost), static_cast<float>(step), shallowness[from] + shallowness[to]));
    }
};

__device__ void start_voxel(const PathJob& job, std::uint32_t voxel) {
    job.costs[voxel] = voxel == job.root ? 0 : bits_of(no_path);
    job.shallowness[voxel] = shallowness(job.squared_depths[voxel]);
    job.last_round[voxel] = 0;
    if (voxel == job.root) job.fronts[0] = voxel;
}

__device__ void relax_front(const PathJob& job) {
    __shared__ std::uint32_t listed;
    if (blockIdx.x != 0) return;
    for (std::uint32_t round = 0, count = 1; count != 0; ++round) {
        const std::uint32_t* const front = job.fronts + round % 2 * job.voxels;
        std::uint32_t* const next = job.fronts + (round + 1) % 2 * job.voxels;
        if (threadIdx.x == 0) listed = 0;
        __syncthreads();
        for (std::uint32_t k = threadIdx.x; k < count; k += path_threads) {
            const std::uint32_t voxel = front[k], cost = latest(job.costs[voxel]);
            job.each_neighbour(voxel, [&](std::uint32_t other, std::uint32_t step) {
                const std::uint32_t offered = job.offer(cost, voxel, other, step);
                if (offered >= latest(job.costs[other]) || offered >= atomicMin(job.costs + other, offered)) return;
                if (atomicExch(job.last_round + other, round + 1) != round + 1) next[atomicAdd(&listed, 1U)] = other;
            });
        }
        __syncthreads();
        count = listed;
        __syncthreads();
    }
}

__device__ void choose_parent(const PathJob& job, std::uint32_t voxel) {
    std::uint32_t parent = no_index, parent_step = 0, least = bits_of(no_path);
    job.each_neighbour(voxel, [&](std::uint32_t other, std::uint32_t step) {
        if (job.costs[other] >= least || job.offer(job.costs[other], other, voxel, step) != job.costs[voxel]) return;
        least = job.costs[parent = other];
        parent_step = step;
    });
    job.parents[voxel] = parent;
    job.steps[voxel] = parent_step;
}

__device__ void walk_to_root(const PathJob& job, std::uint32_t first) {
    std::uint32_t reach = 0;
    for (std::uint32_t voxel = first; voxel != no_index; voxel = job.parents[voxel]) reach += job.steps[voxel];
    job.reach[first] = reach;
}

}  // namespace

PathTree deepest_paths(Session& session, const DeviceSolid& solid, std::uint32_t root) {
    const std::uint32_t voxels = as_count(solid.cells.size());
    const DeviceArray<std::uint32_t> parents(session, voxels), reach(session, voxels);
    Scratch scratch(session);
    const PathJob job{solid.view(),
                      solid.cells.data(),
                      solid.squared_depths.data(),
                      voxels,
                      root,
                      scratch.unwritten<std::uint32_t>(voxels),
                      scratch.unwritten<float>(voxels),
                      scratch.unwritten<std::uint32_t>(voxels),
                      scratch.unwritten<std::uint32_t>(std::size_t{2} * voxels),
                      parents.data(),
                      scratch.unwritten<std::uint32_t>(voxels),
                      reach.data()};
    for_each<start_voxel>(session, voxels, job);
    launch_blocks<relax_front, path_threads>(session, 1, job);
    for_each<choose_parent>(session, voxels, job);
    for_each<walk_to_root>(session, voxels, job);
    return trace_branches(session, solid, parents.data(), reach.data());
}

}  // namespace sinew::gpu
