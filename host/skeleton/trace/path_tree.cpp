#include "skeleton/trace/path_tree.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace sinew {
namespace {

std::vector<std::uint32_t> farthest_first(const PathTree& tree) {
    const std::uint32_t farthest = *std::ranges::max_element(tree.reach);
    std::vector<std::uint32_t> starts(farthest + 2), order(tree.reach.size());
    for (const std::uint32_t reach : tree.reach) ++starts[farthest - reach + 1];
    for (std::size_t k = 1; k < starts.size(); ++k) starts[k] += starts[k - 1];
    for (std::uint32_t voxel = 0; voxel < order.size(); ++voxel) order[starts[farthest - tree.reach[voxel]]++] = voxel;
    return order;
}

/// Connected sets of voxels, each named by the rank of its farthest one. A voxel keeps the name that its region had
/// when it joined, so that most need no search for the present one.
struct Regions {
    std::vector<std::uint32_t> merged_into;

    explicit Regions(std::size_t voxels) : merged_into(voxels) {
        std::iota(merged_into.begin(), merged_into.end(), 0U);
    }

    std::uint32_t present_name(std::uint32_t name) {
        while (merged_into[name] != name) name = merged_into[name] = merged_into[merged_into[name]];
        return name;
    }
};

}  // namespace

// Persistence: regions grow down from each extremity, and where two meet the lower extremity's prominence is settled. A
// point on the edge of a wing or a cape has none, however far it lies from every line.
std::vector<Extremity> find_extremities(const Volume& volume, const PathTree& tree, float least_prominence) {
    const std::vector<std::uint32_t> order = farthest_first(tree);
    const float unit = volume.grid.spacing / face_step;
    const int row = volume.grid.nx, layer = row * volume.grid.ny;
    Regions regions(order.size());
    // These begin with an entry for the air, since `no_voxel` + 1 is 0. Voxels that touch only at a corner are still
    // joined where a path runs through it, so each gives its region to its parent: in `from_child` if it can, or else
    // in a list.
    std::vector<std::uint32_t> names(order.size() + 1, no_voxel), from_child = names, last_listed = names;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> listed;  // A name, and the entry before it.
    std::vector<std::pair<std::uint32_t, float>> found{{0, static_cast<float>(tree.reach[order[0]]) * unit}};
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
        const std::uint32_t voxel = order[rank];
        constexpr std::size_t look_ahead = 8;
        if (rank + look_ahead < order.size()) {
            const std::uint32_t* const coming = &volume.voxel_of[volume.cells[order[rank + look_ahead]]];
            for (const int offset : {0, row, -row, layer, -layer}) __builtin_prefetch(coming + offset);
        }
        const std::uint32_t* const around = &volume.voxel_of[volume.cells[voxel]];
        const auto name_at = [&](int offset) { return names[around[offset] + 1]; };
        const std::array met{name_at(1),     name_at(-1),     name_at(row),         name_at(-row),
                             name_at(layer), name_at(-layer), from_child[voxel + 1]};
        std::uint32_t own = rank, above_highest = 0;
        for (const std::uint32_t name : met) {
            own = std::min(own, name);
            above_highest = std::max(above_highest, name + 1);
        }
        const bool several = above_highest > own + 1 || last_listed[voxel + 1] != no_voxel;
        own = regions.present_name(own);
        const auto meet = [&](std::uint32_t name) {
            const std::uint32_t other = name == no_voxel ? own : regions.present_name(name),
                                lower = std::max(own, other);
            if (other == own) return;
            const float prominence = static_cast<float>(tree.reach[order[lower]] - tree.reach[voxel]) * unit;
            if (prominence >= least_prominence) found.emplace_back(lower, prominence);
            own = regions.merged_into[lower] = std::min(own, other);
        };
        if (several) {
            for (const std::uint32_t name : met) meet(name);
            for (std::uint32_t k = last_listed[voxel + 1]; k != no_voxel; k = listed[k].second) meet(listed[k].first);
        }
        names[voxel + 1] = own;
        const std::uint32_t parent = tree.toward_root[voxel] + 1, earlier = std::exchange(from_child[parent], own);
        if (earlier != no_voxel && regions.present_name(earlier) != own) {
            listed.emplace_back(earlier, std::exchange(last_listed[parent], static_cast<std::uint32_t>(listed.size())));
        }
    }
    std::ranges::sort(found);
    std::vector<Extremity> extremities;
    extremities.reserve(found.size());
    for (const auto& [rank, prominence] : found) extremities.push_back({order[rank], prominence});
    return extremities;
}

}  // namespace sinew
