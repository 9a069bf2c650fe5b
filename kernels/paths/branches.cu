// The CPU takes the voxels one by one. Here each first climbs to an extremity, and one block then merges those basins
// in rounds: a region whose highest pass leads to an earlier region can meet no earlier one higher up, so it ends
// there.
#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/keys.hpp"
#include "kernels/paths/branches.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned branch_threads = 512;

/// Orders the voxels, farthest first. The low half is the voxel.
using VoxelKey = unsigned long long;
constexpr VoxelKey no_key = ~VoxelKey{0};

/// Two voxels that touch, and lie in different regions.
struct RegionPass {
    std::uint32_t a, b;
};

struct Prominence {
    std::uint32_t height, voxel;
};

struct BranchCounts {
    VoxelKey farthest;
    std::uint32_t summits, passes[2], prominent, branches, voxels;
};

struct BranchJob {
    SolidView solid;
    const std::uint32_t *cells, *squared_depths, *parents, *reach;
    std::uint32_t voxel_count;
    std::uint32_t *climbs, *regions;  ///< For each voxel an earlier one, or itself if it is an extremity.
    std::uint32_t* summits;           ///< Every extremity.
    RegionPass* passes;               ///< Two lists, with room for four at each voxel.
    VoxelKey *highest_pass, *beyond;  ///< At each region's extremity: the pass, and the earliest region over it.
    Prominence* prominent;
    std::uint32_t *branch_of, *owners, *claims, *seeds, *queue;
    PathBranch* branches;
    std::uint32_t *voxels, *flesh;
    BranchCounts* counts;

    __device__ VoxelKey key(std::uint32_t voxel) const { return VoxelKey{~reach[voxel]} << 32U | voxel; }

    /// The faces are up and then down x, y and z. `no_index` for air.
    __device__ std::uint32_t across(std::uint32_t voxel, std::uint32_t face) const {
        const int step = face % 2 == 0 ? 1 : -1;
        const Cell own = cell_at(solid.grid, cells[voxel]);
        const Cell cell{own.x + (face / 2 == 0 ? step : 0), own.y + (face / 2 == 1 ? step : 0),
                        own.z + (face / 2 == 2 ? step : 0)};
        return solid.has(cell) ? solid.voxel(cell) : no_index;
    }

    __device__ std::uint32_t region(std::uint32_t voxel) const {
        while (regions[voxel] != voxel) voxel = regions[voxel];
        return voxel;
    }

    __device__ RegionPass* pass_list(std::uint32_t round) const {
        return passes + std::size_t{4} * voxel_count * (round % 2);
    }
};

/// Shares the items among the block's threads, and waits for them.
template <typename Step>
__device__ void in_block(std::uint32_t count, const Step& step) {
    for (std::uint32_t item = threadIdx.x; item < count; item += branch_threads) step(item);
    __syncthreads();
}

__device__ void start_climb(const BranchJob& job, std::uint32_t voxel) {
    std::uint32_t best = voxel;
    for (std::uint32_t face = 0; face < 6; ++face) {
        const std::uint32_t other = job.across(voxel, face);
        if (other != no_index && job.key(other) < job.key(best)) best = other;
    }
    job.climbs[voxel] = best;
    job.highest_pass[voxel] = job.beyond[voxel] = no_key;
    job.branch_of[voxel] = job.claims[voxel] = no_index;
    if (voxel == 0) *job.counts = {no_key};
}

/// A parent with no earlier neighbour climbs to a child. Which one changes the basins, but no prominence.
__device__ void climb_to_child(const BranchJob& job, std::uint32_t voxel) {
    if (const std::uint32_t parent = job.parents[voxel]; parent != no_index)
        atomicCAS(job.climbs + parent, parent, voxel);
}

__device__ void find_summit(const BranchJob& job, std::uint32_t voxel) {
    std::uint32_t summit = voxel;
    while (job.climbs[summit] != summit) summit = job.climbs[summit];
    job.regions[voxel] = summit;
    if (summit != voxel) return;
    job.summits[atomicAdd(&job.counts->summits, 1U)] = voxel;
    atomicMin(&job.counts->farthest, job.key(voxel));
}

__device__ void list_passes(const BranchJob& job, std::uint32_t voxel) {
    for (std::uint32_t k = 0; k < 4; ++k) {
        const std::uint32_t other = k < 3 ? job.across(voxel, 2 * k) : job.parents[voxel];
        if (other != no_index && job.regions[other] != job.regions[voxel])
            job.passes[atomicAdd(job.counts->passes, 1U)] = {voxel, other};
    }
}

__device__ void settle_prominences(const BranchJob& job) {
    BranchCounts& counts = *job.counts;
    const auto height_of = [&](RegionPass pass) { return Greatest{}(job.key(pass.a), job.key(pass.b)); };
    for (std::uint32_t round = 0, count = counts.passes[0]; count != 0; ++round) {
        RegionPass* const open = job.pass_list(round + 1);
        std::uint32_t& open_count = counts.passes[(round + 1) % 2];
        in_block(count, [&](std::uint32_t k) {
            const RegionPass pass = job.pass_list(round)[k];
            const std::uint32_t a = job.region(pass.a), b = job.region(pass.b);
            if (a == b) return;
            open[atomicAdd(&open_count, 1U)] = pass;
            atomicMin(job.highest_pass + a, height_of(pass));
            atomicMin(job.highest_pass + b, height_of(pass));
        });
        count = latest(open_count);
        if (threadIdx.x == 0) counts.passes[round % 2] = 0;
        in_block(count, [&](std::uint32_t k) {
            const std::uint32_t a = job.region(open[k].a), b = job.region(open[k].b);
            if (latest(job.highest_pass[a]) == height_of(open[k])) atomicMin(job.beyond + a, job.key(b));
            if (latest(job.highest_pass[b]) == height_of(open[k])) atomicMin(job.beyond + b, job.key(a));
        });
        in_block(counts.summits, [&](std::uint32_t k) {
            const std::uint32_t summit = job.summits[k];
            const VoxelKey beyond = latest(job.beyond[summit]), pass = latest(job.highest_pass[summit]);
            job.highest_pass[summit] = job.beyond[summit] = no_key;
            if (beyond > job.key(summit)) return;
            job.regions[summit] = static_cast<std::uint32_t>(beyond);
            const std::uint32_t height = job.reach[summit] - job.reach[static_cast<std::uint32_t>(pass)];
            if (is_prominent(height, job.solid.grid.spacing))
                job.prominent[atomicAdd(&counts.prominent, 1U)] = {height, summit};
        });
    }
    in_block(1, [&](std::uint32_t) {
        const auto farthest = static_cast<std::uint32_t>(counts.farthest);
        job.prominent[atomicAdd(&counts.prominent, 1U)] = {job.reach[farthest], farthest};
    });
}

/// Leaves the ends of the branches in `summits`, the farthest first, and returns their number.
__device__ std::uint32_t choose_extremities(const BranchJob& job) {
    const std::uint32_t found = latest(job.counts->prominent), kept = found < most_branches ? found : most_branches;
    std::uint32_t* const chosen = job.climbs;  // They have no other use now.
    in_block(found, [&](std::uint32_t k) {
        const Prominence own = job.prominent[k];
        std::uint32_t place = 0;
        for (std::uint32_t index = 0; index < found; ++index) {
            const Prominence other = job.prominent[index];
            const bool wins =
                other.height != own.height ? other.height > own.height : job.key(other.voxel) > job.key(own.voxel);
            place += wins ? 1 : 0;
        }
        if (place < kept) chosen[place] = own.voxel;
    });
    in_block(kept, [&](std::uint32_t k) {
        std::uint32_t place = 0;
        for (std::uint32_t other = 0; other < kept; ++other)
            place += job.key(chosen[other]) < job.key(chosen[k]) ? 1 : 0;
        job.summits[place] = chosen[k];
    });
    return kept;
}

/// A voxel is in the first branch whose path runs through it. Returns how many are in any.
__device__ std::uint32_t list_branches(const BranchJob& job, std::uint32_t count) {
    in_block(count, [&](std::uint32_t branch) {
        for (std::uint32_t voxel = job.summits[branch]; voxel != no_index; voxel = job.parents[voxel])
            atomicMin(job.branch_of + voxel, branch);
    });
    in_block(count, [&](std::uint32_t branch) {
        std::uint32_t voxel = job.summits[branch], length = 0;
        for (; voxel != no_index && latest(job.branch_of[voxel]) == branch; voxel = job.parents[voxel]) ++length;
        job.branches[branch] = {0, length, voxel};
    });
    in_block(1, [&](std::uint32_t) {
        for (std::uint32_t branch = 1; branch < count; ++branch) {
            job.branches[branch].first = job.branches[branch - 1].end;
            job.branches[branch].end += job.branches[branch].first;
        }
        job.counts->branches = count;
        job.counts->voxels = job.branches[count - 1].end;
    });
    in_block(count, [&](std::uint32_t branch) {
        std::uint32_t voxel = job.summits[branch];
        for (std::uint32_t k = job.branches[branch].end; k-- > job.branches[branch].first; voxel = job.parents[voxel]) {
            job.voxels[k] = voxel;
            job.owners[voxel] = k;
            job.claims[voxel] = job.flesh[k] = 0;
        }
    });
    in_block(count, [&](std::uint32_t branch) {
        std::uint32_t& fork = job.branches[branch].fork;
        if (fork != no_index) fork = job.owners[fork];
    });
    return job.counts->voxels;
}

/// Spreads from a thread's voxel of the queue, if it is before `end`. A free neighbour goes to the earliest face that
/// it lies across, and joins the queue in that order, as on the CPU. Returns the queue's new length.
__device__ std::uint32_t spread_some_flesh(const BranchJob& job, std::uint32_t place, std::uint32_t end,
                                           std::uint32_t reached) {
    using Scan = cub::BlockScan<std::uint32_t, branch_threads>;
    __shared__ typename Scan::TempStorage storage;
    const auto each_face = [&](const auto& visit) {
        for (std::uint32_t face = 0; face < 6 && place < end; ++face) {
            const std::uint32_t next = job.across(job.queue[place], face);
            if (next != no_index) visit(next, 1 + 6 * place + face);
        }
    };
    each_face([&](std::uint32_t next, std::uint32_t claim) {
        if (claim < latest(job.claims[next])) atomicMin(job.claims + next, claim);
    });
    if (place < end) atomicAdd(job.flesh + job.owners[job.queue[place]], 1U);
    __syncthreads();
    std::uint32_t won = 0, before = 0;
    each_face([&](std::uint32_t next, std::uint32_t claim) { won += latest(job.claims[next]) == claim ? 1 : 0; });
    Scan(storage).ExclusiveSum(won, before);
    each_face([&](std::uint32_t next, std::uint32_t claim) {
        if (latest(job.claims[next]) != claim) return;
        job.owners[next] = job.owners[job.queue[place]];
        job.queue[reached + before++] = next;
    });
    return reached + across_block<branch_threads, Add>(won);
}

__device__ void spread_flesh(const BranchJob& job, std::uint32_t count) {
    in_block(count, [&](std::uint32_t k) {
        const std::uint32_t own = job.squared_depths[job.voxels[k]];
        std::uint32_t place = 0;
        for (std::uint32_t index = 0; index < count; ++index) {
            const std::uint32_t other = job.squared_depths[job.voxels[index]];
            place += other > own || (other == own && index < k) ? 1 : 0;
        }
        job.seeds[place] = job.voxels[k];
    });
    std::uint32_t started = 0, spread = 0, reached = 0;
    for (FleshLevel level(job.squared_depths[job.seeds[0]], job.solid.grid.spacing);
         started < count || spread < reached; level.lower()) {
        std::uint32_t admitted = 0;
        for (std::uint32_t k = started + threadIdx.x; k < count && level.admits(job.squared_depths[job.seeds[k]]);
             k += branch_threads, ++admitted)
            job.queue[reached + k - started] = job.seeds[k];
        admitted = across_block<branch_threads, Add>(admitted);
        started += admitted;
        const std::uint32_t end = reached += admitted;
        for (; spread < end; spread += branch_threads)
            reached = spread_some_flesh(job, spread + threadIdx.x, end, reached);
        spread = end;
    }
}

__device__ void trace_in_block(const BranchJob& job) {
    if (blockIdx.x != 0) return;
    settle_prominences(job);
    spread_flesh(job, list_branches(job, choose_extremities(job)));
}

}  // namespace

PathTree trace_branches(Session& session, const DeviceSolid& solid, const std::uint32_t* parents,
                        const std::uint32_t* reach) {
    const std::uint32_t count = as_count(solid.cells.size());
    const DeviceArray<PathBranch> branches(session, most_branches);
    const DeviceArray<std::uint32_t> voxels(session, count), flesh(session, count);
    const DeviceArray<BranchCounts> counts(session, 1);
    Scratch scratch(session);
    const auto indices = [&] { return scratch.unwritten<std::uint32_t>(count); };
    const BranchJob job{solid.view(),
                        solid.cells.data(),
                        solid.squared_depths.data(),
                        parents,
                        reach,
                        count,
                        indices(),
                        indices(),
                        indices(),
                        scratch.unwritten<RegionPass>(std::size_t{8} * count),
                        scratch.unwritten<VoxelKey>(count),
                        scratch.unwritten<VoxelKey>(count),
                        scratch.unwritten<Prominence>(count),
                        indices(),
                        indices(),
                        indices(),
                        indices(),
                        indices(),
                        branches.data(),
                        voxels.data(),
                        flesh.data(),
                        counts.data()};
    for_each<start_climb>(session, count, job);
    for_each<climb_to_child>(session, count, job);
    for_each<find_summit>(session, count, job);
    for_each<list_passes>(session, count, job);
    launch_blocks<trace_in_block, branch_threads>(session, 1, job);

    constexpr std::size_t usual_voxels = 16'384;
    PathTree tree;
    branches.fetch(tree.branches);
    voxels.fetch(tree.voxels, usual_voxels);
    flesh.fetch(tree.flesh, usual_voxels);
    const BranchCounts found = counts.download()[0];
    tree.branches.resize(found.branches);
    voxels.settle(tree.voxels, found.voxels);
    flesh.settle(tree.flesh, found.voxels);
    return tree;
}

}  // namespace sinew::gpu
