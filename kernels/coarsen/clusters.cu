// A block for each district, and a launch for each colour.
#include <cfloat>

#include "kernels/coarsen/clusters.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned flood_threads = 64;

struct ClusterJob {
    const Vec3* points;
    const Triangle* triangles;
    const std::uint32_t *shell_of, *shell_leaders;
    const SegmentEnds* bones;
    std::uint32_t point_count, bone_count, slots;
    float radius_ratio;
    Districts districts;
    std::uint32_t *last_edge, *earlier_edge;  ///< The half-edges that leave each point, as a linked list.
    std::uint32_t* claims;                    ///< The bits of each point's squared gap to its seed.
    DeviceRows<std::uint32_t> members;
    std::uint32_t *first_points, *fronts, *seeds;
};

__device__ void start_point(const ClusterJob& job, std::uint32_t point) {
    std::uint32_t& first = job.first_points[job.shell_of[point]];
    if (point < latest(first)) atomicMin(&first, point);
    job.claims[point] = bits_of(FLT_MAX);
    job.last_edge[point] = no_index;
    job.members.count(job.districts.holding(job.points[point]));
}

__device__ void list_member(const ClusterJob& job, std::uint32_t point) {
    const std::uint32_t leader = job.shell_leaders != nullptr ? job.shell_leaders[job.shell_of[point]] : no_index;
    job.seeds[point] = leader != no_index ? job.first_points[leader] : no_index;
    job.members.add(job.districts.holding(job.points[point]), point);
}

__device__ void link_edge(const ClusterJob& job, std::uint32_t edge) {
    job.earlier_edge[edge] = atomicExch(job.last_edge + corner_of(job.triangles[edge / 3], edge), edge);
}

__device__ void flood(const ClusterJob& job, std::uint32_t seed) {
    __shared__ std::uint32_t listed;
    std::uint32_t* const front = job.fronts + std::size_t{job.point_count} * blockIdx.x;
    const Vec3 centre = job.points[seed];
    float least = FLT_MAX;
    for (std::uint32_t k = threadIdx.x; k < job.bone_count; k += flood_threads) {
        least = fminf(least, squared_gap_to(job.bones[k], centre));
    }
    if (threadIdx.x == 0) {
        job.claims[front[0] = seed] = 0;
        listed = 1;
    }
    const float radius = job.radius_ratio * bounded_limb_radius(across_block<flood_threads, Least>(least));
    for (std::uint32_t done = 0, end = 1; done < end;) {
        for (std::uint32_t k = done + threadIdx.x; k < end; k += flood_threads) {
            job.seeds[front[k]] = seed;
            for (std::uint32_t edge = job.last_edge[front[k]]; edge != no_index; edge = job.earlier_edge[edge]) {
                const std::uint32_t point = corner_of(job.triangles[edge / 3], edge + 1);
                const float squared_gap = squared_length(job.points[point] - centre);
                if (squared_gap < radius * radius &&
                    bits_of(squared_gap) < atomicMin(job.claims + point, bits_of(squared_gap))) {
                    front[atomicAdd(&listed, 1U)] = point;
                }
            }
        }
        __syncthreads();
        done = end;
        end = listed;
        __syncthreads();
    }
}

__device__ void cover_districts(const ClusterJob& job, std::uint32_t colour) {
    each_task(Districts::of_colour, job.slots, [&](std::uint32_t task) {
        const std::uint32_t* const starts = job.members.starts + colour * Districts::of_colour + task;
        while (starts[0] < starts[1]) {
            std::uint32_t seed = no_index;
            for (std::uint32_t k = starts[0] + threadIdx.x; k < starts[1]; k += flood_threads) {
                const std::uint32_t point = job.members.items[k];
                if (point < seed && job.seeds[point] == no_index) seed = point;
            }
            seed = across_block<flood_threads, Least>(seed);
            if (seed == no_index) break;
            flood(job, seed);
        }
    });
}

__device__ void seed_itself(std::size_t count, std::uint32_t* seeds) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) seeds[k] = static_cast<std::uint32_t>(k);
}

}  // namespace

DeviceArray<std::uint32_t> cluster_seeds(Session& session, const DeviceMesh& mesh, const CoarseningQuery& query) {
    const std::uint32_t points = as_count(mesh.points.size());
    const std::size_t edges = 3 * mesh.triangles.size();
    DeviceArray<std::uint32_t> seeds(session, points);
    if (query.radius_ratio == 0) {
        launch_each<seed_itself>(session, points, seeds.data());
        return seeds;
    }
    const std::uint32_t slots = slot_count(session, Districts::of_colour, sizeof(std::uint32_t) * points);
    Scratch scratch(session);
    const ClusterJob job{mesh.points.data(),
                         mesh.triangles.data(),
                         mesh.shell_of.data(),
                         scratch.copy(query.shell_leaders),
                         scratch.copy(query.bones),
                         points,
                         static_cast<std::uint32_t>(query.bones.size()),
                         slots,
                         query.radius_ratio,
                         Districts::for_ratio(query.radius_ratio),
                         scratch.unwritten<std::uint32_t>(points),
                         scratch.unwritten<std::uint32_t>(edges),
                         scratch.unwritten<std::uint32_t>(points),
                         DeviceRows<std::uint32_t>::empty(scratch, Districts::count, points),
                         scratch.filled<std::uint32_t>(mesh.shell_count, 0xFF),
                         scratch.unwritten<std::uint32_t>(std::size_t{points} * slots),
                         seeds.data()};
    for_each<start_point>(session, points, job);
    place(session, job.members, Districts::count);
    for_each<list_member>(session, points, job);
    for_each<link_edge>(session, edges, job);
    for (std::uint32_t colour = 0; colour < Districts::colours; ++colour) {
        launch_blocks<cover_districts, flood_threads>(session, slots, job, colour);
    }
    return seeds;
}

}  // namespace sinew::gpu
