#include "surface/voxel_bridges.hpp"

#include <algorithm>
#include <tuple>

#include "core/box.hpp"
#include "kernels/disjoint_sets.hpp"

namespace sinew {
namespace {

/// A run of solid cells along x, from `first` to `last` inclusive.
struct Run {
    std::uint32_t first, last;
};

/// A connected component of the solid, in cell coordinates.
struct Island {
    std::vector<std::pair<Vec3, float>> runs;  ///< Each run's first cell, and the x of its last.
    Box box;
};

std::vector<Run> cell_runs(std::span<const std::uint32_t> cells) {
    std::vector<Run> runs;
    for (const std::uint32_t cell : cells) {
        if (runs.empty() || runs.back().last + 1 != cell) runs.push_back({cell, cell});
        runs.back().last = cell;
    }
    return runs;
}

std::vector<std::uint32_t> label_runs(const Grid& grid, std::span<const Run> runs, std::uint32_t& count) {
    DisjointSets sets(runs.size());
    const int layer = grid.nx * grid.ny;
    for (const std::uint32_t row_offset : {grid.nx, layer - grid.nx, layer, layer + grid.nx}) {
        std::uint32_t other = 0;
        for (std::uint32_t k = 0; k < runs.size(); ++k) {
            while (other < runs.size() && runs[other].last + 1 < runs[k].first + row_offset) ++other;
            for (std::uint32_t j = other; j < runs.size() && runs[j].first <= runs[k].last + row_offset + 1; ++j)
                sets.join(k, j);
        }
    }
    return sets.labels(count);
}

std::vector<Island> find_islands(const Grid& grid, std::span<const std::uint32_t> cells) {
    const std::vector<Run> runs = cell_runs(cells);
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> labels = label_runs(grid, runs, count);
    std::vector<Island> islands(count);
    for (std::size_t k = 0; count > 1 && k < runs.size(); ++k) {
        const Cell cell = cell_at(grid, runs[k].first);
        const Vec3 first{static_cast<float>(cell.x), static_cast<float>(cell.y), static_cast<float>(cell.z)};
        const float last = first.x + static_cast<float>(runs[k].last - runs[k].first);
        Island& island = islands[labels[k]];
        island.runs.emplace_back(first, last);
        island.box.add(Box{first, {last, first.y, first.z}});
    }
    return islands;
}

Vec3 nearest_in_island(const Island& island, Vec3 point) {
    Vec3 best;
    float min_gap = Box::far;
    for (const auto& [first, last] : island.runs) {
        const Vec3 closest{std::clamp(std::round(point.x), first.x, last), first.y, first.z};
        if (const float gap = squared_length(closest - point); gap < min_gap)
            std::tie(min_gap, best) = std::pair(gap, closest);
    }
    return best;
}

struct Bridge {
    float span;
    std::uint32_t from_island, to_island;
    Vec3 from, to;
};

/// Alternating closest-point queries, starting at the centre of the smaller island.
Bridge shortest_bridge(const std::vector<Island>& islands, std::uint32_t a, std::uint32_t b) {
    if (islands[a].runs.size() > islands[b].runs.size()) std::swap(a, b);
    Vec3 from = islands[a].box.centre(), to;
    for (int round = 0; round < 3; ++round) {
        to = nearest_in_island(islands[b], from);
        from = nearest_in_island(islands[a], to);
    }
    return {distance(from, to), a, b, from, to};
}

/// Candidate edges from each island to its nearest few by box distance, and to the largest so that the graph is
/// connected.
std::vector<Bridge> candidate_bridges(const std::vector<Island>& islands) {
    // Bounds the work on a cloud of fragments: only islands this close in the list are compared.
    constexpr std::uint32_t window = 256;
    constexpr std::size_t neighbours = 5;
    const auto count = static_cast<std::uint32_t>(islands.size());
    const auto largest = static_cast<std::uint32_t>(
        std::ranges::max_element(islands, {}, [](const Island& island) { return island.runs.size(); }) -
        islands.begin());
    std::vector<Bridge> bridges;
    for (std::uint32_t a = 0; a < count; ++a) {
        if (a == largest) continue;
        std::vector<std::pair<float, std::uint32_t>> others;
        for (std::uint32_t b = a - std::min(a, window); b < std::min(count, a + window); ++b) {
            const Vec3 gap = islands[a].box.gap_to(islands[b].box);
            if (b != a && b != largest) others.emplace_back(squared_length(gap), b);
        }
        const std::size_t tried = std::min(neighbours, others.size());
        std::partial_sort(others.begin(), others.begin() + static_cast<std::ptrdiff_t>(tried), others.end());
        for (std::size_t k = 0; k < tried; ++k) bridges.push_back(shortest_bridge(islands, a, others[k].second));
        bridges.push_back(shortest_bridge(islands, a, largest));
    }
    return bridges;
}

}  // namespace

std::vector<std::uint32_t> island_labels(const Grid& grid, std::span<const std::uint32_t> cells, std::uint32_t& count) {
    const std::vector<Run> runs = cell_runs(cells);
    const std::vector<std::uint32_t> of_run = label_runs(grid, runs, count);
    std::vector<std::uint32_t> labels;
    labels.reserve(cells.size());
    for (std::size_t k = 0; k < runs.size(); ++k)
        labels.insert(labels.end(), runs[k].last - runs[k].first + 1, of_run[k]);
    return labels;
}

std::vector<std::uint32_t> bridge_cells(const Grid& grid, std::span<const std::uint32_t> cells) {
    const std::vector<Island> islands = find_islands(grid, cells);
    if (islands.size() <= 1) return {};
    std::vector<Bridge> bridges = candidate_bridges(islands);
    std::ranges::stable_sort(bridges, {}, &Bridge::span);
    DisjointSets joined(islands.size());
    std::vector<std::uint32_t> result;
    for (const Bridge& bridge : bridges) {
        if (!joined.join(bridge.from_island, bridge.to_island)) continue;
        const int steps = static_cast<int>(bridge.span) + 1;
        for (int step = 1; step < steps; ++step) {
            const Vec3 at = lerp(bridge.from, bridge.to, static_cast<float>(step) / static_cast<float>(steps));
            result.push_back(cell_index(grid, cell_holding({{-0.5F, -0.5F, -0.5F}}, at)));
        }
    }
    return result;
}

}  // namespace sinew
