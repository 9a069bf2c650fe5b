// Path costs by Dial's algorithm, with a block for each source. No step costs less than `face_step`, so a whole band of
// that width is final at once, and the block's threads expand it together.
#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_kernels.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned front_threads = 512;

struct GeodesicJob {
    SolidView solid;
    const std::uint32_t *cells, *probes;
    const Seed* seeds;
    std::uint32_t voxels, probe_count, seed_count, sources, slots;
    std::uint32_t* scratch;  ///< For each slot: the voxels' costs, and two lists.
    std::uint16_t* costs;
};

/// The voxels that have been reached and not yet expanded. Each is listed once.
struct OpenVoxels {
    std::uint32_t *voxels, *count;

    __device__ void add(std::uint32_t voxel) const { voxels[atomicAdd(count, 1U)] = voxel; }

    __device__ void offer(std::uint32_t* field, std::uint32_t voxel, std::uint32_t cost) const {
        if (cost < latest(field[voxel]) && atomicMin(field + voxel, cost) == unreached) add(voxel);
    }
};

/// Offers a voxel's cost to its three neighbours in one of the nine rows around it.
__device__ void expand_row(const SolidView& solid, Cell cell, int row, std::uint32_t cost, std::uint32_t* field,
                           const OpenVoxels& open) {
    const int y = row % 3 - 1, z = row / 3 - 1;
    for (int x = -1; x <= 1; ++x) {
        const Cell other{cell.x + x, cell.y + y, cell.z + z};
        if (solid.has(other)) open.offer(field, solid.voxel(other), cost + step_cost(x, y, z));
    }
}

__device__ void spread_sources(const GeodesicJob& job) {
    __shared__ std::uint32_t counts[2];
    each_task(job.sources, job.slots, [&](std::uint32_t source) {
        std::uint32_t* const field = job.scratch + std::size_t{3} * job.voxels * blockIdx.x;
        const auto list = [&](std::uint32_t round) {
            return OpenVoxels{field + (1 + round % 2) * job.voxels, counts + round % 2};
        };
        for (std::uint32_t voxel = threadIdx.x; voxel < job.voxels; voxel += front_threads) field[voxel] = unreached;
        if (threadIdx.x < 2) counts[threadIdx.x] = 0;
        __syncthreads();  // The field is cleared.
        for (std::uint32_t k = threadIdx.x; k < job.seed_count; k += front_threads) {
            if (job.seeds[k].source == source) list(0).offer(field, job.seeds[k].voxel, job.seeds[k].cost);
        }
        for (std::uint32_t round = 0;; ++round) {
            const OpenVoxels open = list(round), next = list(round + 1);
            __syncthreads();
            const std::uint32_t count = *open.count;
            __syncthreads();
            if (count == 0) break;
            if (threadIdx.x == 0) *open.count = 0;
            for (std::uint32_t k = threadIdx.x; k < 9 * count; k += front_threads) {
                const std::uint32_t voxel = open.voxels[k / 9], cost = latest(field[voxel]);
                if (cost < (round + 1) * face_step) {
                    expand_row(job.solid, cell_at(job.solid.grid, job.cells[voxel]), static_cast<int>(k % 9), cost,
                               field, next);
                } else if (k % 9 == 0) {
                    next.add(voxel);
                }
            }
        }
        for (std::uint32_t k = threadIdx.x; k < job.probe_count; k += front_threads) {
            job.costs[std::size_t{k} * job.sources + source] = static_cast<std::uint16_t>(latest(field[job.probes[k]]));
        }
        __syncthreads();
    });
}

}  // namespace

DeviceArray<std::uint16_t> geodesics(Session& session, const DeviceSolid& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, const DeviceArray<std::uint32_t>& probes) {
    DeviceArray<std::uint16_t> costs(session, probes.size() * sources);
    if (costs.size() == 0) return costs;
    const std::uint32_t voxels = as_count(solid.cells.size()), probe_count = as_count(probes.size());
    const std::uint32_t slots = slot_count(session, sources, 3 * sizeof(std::uint32_t) * voxels);
    const DeviceArray<std::uint32_t> scratch(session, std::size_t{3} * voxels * slots);
    const DeviceArray<Seed> device_seeds(session, seeds);
    const std::uint32_t seed_count = as_count(seeds.size());
    launch_blocks<spread_sources, front_threads>(
        session, slots,
        GeodesicJob{solid.view(), solid.cells.data(), probes.data(), device_seeds.data(), voxels, probe_count,
                    seed_count, sources, slots, scratch.data(), costs.data()});
    return costs;
}

}  // namespace sinew::gpu
