#include "skeleton/trace/path_tree.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/disjoint_sets.hpp"

namespace sinew {
namespace {

/// A queue that is in order only to about one part in a hundred, by the leading bits of a positive float. A voxel that
/// comes out early is put back when its cost falls, so the costs end up exact.
class CostBuckets {
public:
    explicit CostBuckets(std::size_t voxels) : waiting_in_(voxels, idle), buckets_(bucket_count) {}

    void put(std::uint32_t voxel, float cost) {
        const auto rank = static_cast<int>(std::bit_cast<std::uint32_t>(cost) >> 17) - first_rank;
        const auto bucket = static_cast<std::uint16_t>(std::clamp(rank, current_, bucket_count - 1));
        if (waiting_in_[voxel] == bucket) return;
        waiting_in_[voxel] = bucket;
        buckets_[bucket].push_back(voxel);
    }

    /// The next voxel, or `no_voxel`.
    std::uint32_t take() {
        for (; current_ < bucket_count; ++current_, taken_ = 0) {
            while (taken_ < buckets_[current_].size()) {
                const std::uint32_t voxel = buckets_[current_][taken_++];
                if (waiting_in_[voxel] != current_) continue;
                waiting_in_[voxel] = idle;
                return voxel;
            }
            buckets_[current_] = {};
        }
        return no_voxel;
    }

private:
    static constexpr int first_rank = (127 - 12) << 6, bucket_count = 28 << 6;  // Costs from 2^-12 to 2^16.
    static constexpr std::uint16_t idle = 0xFFFF;
    std::vector<std::uint16_t> waiting_in_;
    std::vector<std::vector<std::uint32_t>> buckets_;
    int current_ = 0;
    std::size_t taken_ = 0;
};

std::vector<std::uint32_t> farthest_first(const PathTree& tree) {
    const std::uint32_t farthest = *std::ranges::max_element(tree.reach);
    std::vector<std::uint32_t> starts(farthest + 2), order(tree.reach.size());
    for (const std::uint32_t reach : tree.reach) ++starts[farthest - reach + 1];
    for (std::size_t k = 1; k < starts.size(); ++k) starts[k] += starts[k - 1];
    for (std::uint32_t voxel = 0; voxel < order.size(); ++voxel) order[starts[farthest - tree.reach[voxel]]++] = voxel;
    return order;
}

}  // namespace

// As in TEASAR (Sato and others, 2000), but a step's cost falls with the cube of the depth and not its square: where
// a hand touches a thigh, the way down the arm must still be cheaper than the short way through the touch.
PathTree deepest_paths(const Volume& volume, std::uint32_t root) {
    struct State {
        float cost, step_cost;
    };
    // The first entry stands for the air, which no path improves: `no_voxel` + 1 is 0.
    const std::size_t count = volume.cells.size();
    std::vector<State> states(count + 1, {-1, 0});
    for (std::size_t voxel = 0; voxel < count; ++voxel) {
        const auto squared = static_cast<float>(volume.squared_depths[voxel]);
        states[voxel + 1] = {std::numeric_limits<float>::max(), 1 / (squared * std::sqrt(squared))};
    }
    PathTree tree{std::vector<std::uint32_t>(count, no_voxel), std::vector<std::uint32_t>(count, 0)};
    const std::array<Step, 26> steps = neighbour_steps(volume.grid);
    std::array<float, 26> lengths{};
    for (std::size_t k = 0; k < steps.size(); ++k) lengths[k] = static_cast<float>(steps[k].cost);
    CostBuckets queue(count);
    states[root + 1].cost = 0;
    for (std::uint32_t voxel = root; voxel != no_voxel; voxel = queue.take()) {
        const std::uint32_t* around = &volume.voxel_of[volume.cells[voxel]];
        const State here = states[voxel + 1];
        std::uint32_t improved = 0;  // Found without branches, since which steps improve cannot be predicted.
        for (std::size_t k = 0; k < steps.size(); ++k) {
            const State there = states[around[steps[k].offset] + 1];
            improved |=
                static_cast<std::uint32_t>(here.cost + lengths[k] * (here.step_cost + there.step_cost) < there.cost)
                << k;
        }
        for (; improved != 0; improved &= improved - 1) {
            const int k = std::countr_zero(improved);
            const std::uint32_t next = around[steps[k].offset];
            State& there = states[next + 1];
            there.cost = here.cost + lengths[k] * (here.step_cost + there.step_cost);
            tree.toward_root[next] = voxel;
            tree.reach[next] = tree.reach[voxel] + steps[k].cost;
            queue.put(next, there.cost);
        }
    }
    return tree;
}

// Persistence: regions grow down from each extremity, and where two meet the lower extremity's prominence is settled. A
// point on the edge of a wing or a cape has none, however far it lies from every line.
std::vector<Extremity> find_extremities(const Volume& volume, const PathTree& tree, float least_prominence) {
    const std::vector<std::uint32_t> order = farthest_first(tree);
    std::vector<std::uint32_t> rank_of(order.size() + 1, no_voxel);
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) rank_of[order[rank] + 1] = rank;
    const float unit = volume.grid.spacing / face_step;
    const int row = volume.grid.nx, layer = row * volume.grid.ny;
    DisjointSets regions(order.size());  // By rank, so that a region's root is its extremity.
    std::vector<std::uint32_t> child_of(order.size(), no_voxel), next_child(order.size());
    std::vector<Extremity> extremities{{order[0], static_cast<float>(tree.reach[order[0]]) * unit}};
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
        const std::uint32_t voxel = order[rank];
        std::uint32_t own = rank;
        const auto meet = [&](std::uint32_t other_rank) {
            const std::uint32_t other = regions.root(other_rank);
            if (other == own) return;
            const std::uint32_t lower = order[std::max(own, other)];
            const float prominence = static_cast<float>(tree.reach[lower] - tree.reach[voxel]) * unit;
            if (prominence >= least_prominence) extremities.push_back({lower, prominence});
            regions.join(own, other);
            own = std::min(own, other);
        };
        const std::uint32_t* around = &volume.voxel_of[volume.cells[voxel]];
        for (const int offset : {1, -1, row, -row, layer, -layer}) {
            if (const std::uint32_t other = rank_of[around[offset] + 1]; other < rank) meet(other);
        }
        // Voxels that touch only at a corner are still joined where a path runs through it.
        for (std::uint32_t child = child_of[voxel]; child != no_voxel; child = next_child[child]) meet(child);
        if (const std::uint32_t parent = tree.toward_root[voxel]; parent != no_voxel) {
            next_child[rank] = child_of[parent];
            child_of[parent] = rank;
        }
    }
    std::ranges::sort(extremities, {}, [&](const Extremity& extremity) { return rank_of[extremity.voxel + 1]; });
    return extremities;
}

}  // namespace sinew
