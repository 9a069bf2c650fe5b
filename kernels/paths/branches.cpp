#include "kernels/paths/branches.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "kernels/cpu_surface.hpp"
#include "kernels/keys.hpp"
#include "kernels/paths/padded_solid.hpp"

namespace sinew::cpu {
namespace {

/// The entries across a voxel's faces: up and then down x, y and z.
std::array<std::uint32_t, 6> across_faces(const PaddedSolid& field, std::uint32_t entry) {
    const auto& rows = field.row_offsets[field.run_of[entry]];
    const std::uint32_t next = entry + 1;
    return {next, entry - 1, next + rows[5], next + rows[3], next + rows[7], next + rows[1]};
}

std::vector<std::uint32_t> farthest_first(std::span<const std::uint32_t> reaches) {
    const std::uint32_t farthest = std::ranges::max(reaches);
    std::vector<std::uint32_t> starts(farthest + 2), order(reaches.size());
    for (const std::uint32_t reach : reaches) ++starts[farthest - reach + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t voxel = 0; voxel < order.size(); ++voxel) order[starts[farthest - reaches[voxel]]++] = voxel;
    return order;
}

/// Connected sets of voxels, each named by the rank of its farthest one. A voxel keeps the name that its region had
/// when it joined, so that most need no search for the present one.
struct GrowingRegions {
    std::vector<std::uint32_t> merged_into;

    explicit GrowingRegions(std::size_t voxels) : merged_into(voxels) {
        std::iota(merged_into.begin(), merged_into.end(), 0U);
    }

    std::uint32_t present_name(std::uint32_t name) {
        while (merged_into[name] != name) name = merged_into[name] = merged_into[merged_into[name]];
        return name;
    }
};

/// The voxels at which branches end, the farthest first. There is always one.
std::vector<std::uint32_t> find_extremities(const PaddedSolid& field, const VoxelPaths& paths, float spacing) {
    const std::vector<std::uint32_t> order = farthest_first(paths.reach);
    GrowingRegions regions(order.size());
    std::vector<std::uint32_t> names(field.costs.size(), no_index);
    // These begin with an entry for no parent, since `no_index` + 1 is 0. Voxels that touch only at a corner are still
    // joined where a path runs through it, so each gives its region to its parent: in `from_child` if it can, or else
    // in a list.
    std::vector<std::uint32_t> from_child(order.size() + 1, no_index), last_listed = from_child;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> listed;  // A name, and the entry before it.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> found{{paths.reach[order[0]], 0}};  // Prominence and rank.
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
        const std::uint32_t voxel = order[rank], entry = field.entry_of[voxel];
        const std::array around = across_faces(field, entry);
        const std::array met{names[around[0]], names[around[1]], names[around[2]],     names[around[3]],
                             names[around[4]], names[around[5]], from_child[voxel + 1]};
        std::uint32_t own = rank, above_highest = 0;
        for (const std::uint32_t name : met) {
            own = std::min(own, name);
            above_highest = std::max(above_highest, name + 1);
        }
        const bool several = above_highest > own + 1 || last_listed[voxel + 1] != no_index;
        own = regions.present_name(own);
        const auto meet = [&](std::uint32_t name) {
            const std::uint32_t other = name == no_index ? own : regions.present_name(name);
            if (other == own) return;
            const std::uint32_t later = std::max(own, other),
                                prominence = paths.reach[order[later]] - paths.reach[voxel];
            if (is_prominent(prominence, spacing)) found.emplace_back(prominence, later);
            own = regions.merged_into[later] = std::min(own, other);
        };
        if (several) {
            for (const std::uint32_t name : met) meet(name);
            for (std::uint32_t k = last_listed[voxel + 1]; k != no_index; k = listed[k].second) meet(listed[k].first);
        }
        names[entry] = own;
        const std::uint32_t parent = paths.toward_root[voxel] + 1, earlier = std::exchange(from_child[parent], own);
        if (earlier != no_index && regions.present_name(earlier) != own)
            listed.emplace_back(earlier, std::exchange(last_listed[parent], static_cast<std::uint32_t>(listed.size())));
    }
    std::ranges::sort(found, std::greater{});
    std::vector<std::uint32_t> extremities(std::min<std::size_t>(found.size(), most_branches));
    for (std::size_t k = 0; k < extremities.size(); ++k) extremities[k] = found[k].second;
    std::ranges::sort(extremities);
    for (std::uint32_t& rank : extremities) rank = order[rank];
    return extremities;
}

/// `owners` has the index in `tree.voxels` for each of their entries, `no_index` for the other voxels, and 0 for air.
void spread_flesh(const PaddedSolid& field, std::span<const std::uint32_t> squared_depths, float spacing,
                  std::vector<std::uint32_t> owners, PathTree& tree) {
    std::vector<std::uint32_t> seeds = tree.voxels, queue(squared_depths.size() + 1);
    std::ranges::stable_sort(seeds, std::greater{}, [&](std::uint32_t voxel) { return squared_depths[voxel]; });
    tree.flesh.resize(seeds.size());
    std::size_t started = 0, spread = 0, reached = 0;
    for (FleshLevel level(squared_depths[seeds[0]], spacing); started < seeds.size() || spread < reached;
         level.lower()) {
        for (; started < seeds.size() && level.admits(squared_depths[seeds[started]]); ++started)
            queue[reached++] = field.entry_of[seeds[started]];
        for (const std::size_t end = reached; spread < end; ++spread) {
            const std::uint32_t own = owners[queue[spread]];
            ++tree.flesh[own];
            for (const std::uint32_t next : across_faces(field, queue[spread])) {
                // Without a branch, since it cannot be predicted whether the neighbour is free.
                const std::uint32_t free = owners[next] == no_index ? 1 : 0;
                owners[next] += free * (own + 1);
                queue[reached] = next;
                reached += free;
            }
        }
    }
}

}  // namespace

PathTree trace_branches(const PaddedSolid& field, const VoxelPaths& paths,
                        std::span<const std::uint32_t> squared_depths, float spacing) {
    std::vector<std::uint32_t> owners(field.costs.size());
    for (const std::uint32_t entry : field.entry_of) owners[entry] = no_index;
    const auto owner = [&](std::uint32_t voxel) -> std::uint32_t& { return owners[field.entry_of[voxel]]; };
    PathTree tree;
    for (std::uint32_t voxel : find_extremities(field, paths, spacing)) {
        const auto first = static_cast<std::uint32_t>(tree.voxels.size());
        for (; voxel != no_index && owner(voxel) == no_index; voxel = paths.toward_root[voxel])
            tree.voxels.push_back(voxel);
        const auto end = static_cast<std::uint32_t>(tree.voxels.size());
        std::reverse(tree.voxels.begin() + first, tree.voxels.end());
        for (std::uint32_t k = first; k < end; ++k) owner(tree.voxels[k]) = k;
        tree.branches.push_back({first, end, voxel == no_index ? no_index : owner(voxel)});
    }
    spread_flesh(field, squared_depths, spacing, std::move(owners), tree);
    return tree;
}

}  // namespace sinew::cpu
