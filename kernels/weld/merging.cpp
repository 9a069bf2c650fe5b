#include "kernels/weld/merging.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/weld/lattice.hpp"

namespace sinew {
namespace {

/// A hash table from a key to its first index in a list. Open addressing, at most half full. A slot holds the index in
/// its low bits and further hash bits above them, so a collision seldom reads the list.
class KeyTable {
public:
    explicit KeyTable(std::span<const HashKey> keys)
        : keys_(keys),
          slots_(std::bit_ceil(2 * keys.size() + 2), no_index),
          index_mask_(static_cast<std::uint32_t>(slots_.size() - 1)) {}

    /// Inserts every key, and returns for each the index of its first occurrence.
    std::vector<std::uint32_t> fill() {
        constexpr std::size_t look_ahead = 16;  // Prefetch distance, in keys.
        std::vector<std::uint32_t> firsts(keys_.size());
        for (std::uint32_t k = 0; k < keys_.size(); ++k) {
            if (k + look_ahead < keys_.size()) prefetch(keys_[k + look_ahead]);
            std::uint32_t& found = slots_[slot_of(keys_[k])];
            if (found == no_index) found = tag(keys_[k]) | k;
            firsts[k] = found & index_mask_;
        }
        return firsts;
    }

    /// `no_index` if the key is not in the list.
    [[nodiscard]] std::uint32_t find(const HashKey& key) const {
        const std::uint32_t found = slots_[slot_of(key)];
        return found == no_index ? no_index : found & index_mask_;
    }

    void prefetch(const HashKey& key) const { __builtin_prefetch(&slots_[home_slot(key)]); }

private:
    [[nodiscard]] std::uint32_t home_slot(const HashKey& key) const { return (key.hash() >> 32) & index_mask_; }
    [[nodiscard]] std::uint32_t tag(const HashKey& key) const { return (key.hash() >> 32) & ~index_mask_; }

    [[nodiscard]] std::uint32_t slot_of(const HashKey& key) const {
        for (std::uint32_t at = home_slot(key);; at = (at + 1) & index_mask_) {
            if (slots_[at] == no_index) return at;
            if ((slots_[at] & ~index_mask_) == tag(key) && keys_[slots_[at] & index_mask_] == key) return at;
        }
    }

    std::span<const HashKey> keys_;
    std::vector<std::uint32_t> slots_;
    std::uint32_t index_mask_;
};

constexpr std::size_t points_per_weld_task = 4096, triangles_per_weld_task = 16384;

/// An adjacent cell whose boundary a point is near.
struct BoundaryNeighbour {
    std::uint32_t point;
    HashKey cell;
};

/// For each point, an earlier one that it is merged with, or itself.
std::vector<std::uint32_t> merge_targets(std::span<const Vec3> points) {
    const WeldLattice lattice = weld_lattice(points);
    const auto cells = std::make_unique_for_overwrite<HashKey[]>(points.size());
    std::vector<std::vector<BoundaryNeighbour>> neighbours(points.size() / points_per_weld_task + 1);
    parallel_ranges(points.size(), points_per_weld_task, [&](std::size_t begin, std::size_t end) {
        // The points near a wall are listed without a branch, since it cannot be predicted.
        std::array<BoundaryNeighbour, points_per_weld_task> near_walls;
        std::size_t count = 0;
        for (auto k = static_cast<std::uint32_t>(begin); k < end; ++k) {
            HashKey across;
            cells[k] = lattice.cell(points[k], across);
            near_walls[count] = {k, across};
            count += cells[k] == across ? 0 : 1;
        }
        std::vector<BoundaryNeighbour>& found = neighbours[begin / points_per_weld_task];
        found.reserve(count + count / 2);
        for (const BoundaryNeighbour& near : std::span(near_walls).first(count)) {
            each_cell_across(cells[near.point], near.cell,
                             [&](const HashKey& cell) { found.push_back({near.point, cell}); });
        }
    });
    KeyTable table({cells.get(), points.size()});
    std::vector<std::uint32_t> targets = table.fill();

    // Few of these lead from a cell's first point to an earlier cell, and only those need the sequential pass.
    parallel_each(neighbours.size(), 1, [&](std::size_t task) {
        for (const BoundaryNeighbour& neighbour : neighbours[task]) table.prefetch(neighbour.cell);
        std::erase_if(neighbours[task], [&](const BoundaryNeighbour& neighbour) {
            return table.find(neighbour.cell) > neighbour.point || targets[neighbour.point] != neighbour.point;
        });
    });
    std::vector<bool> has_earlier(points.size());
    for (const std::vector<BoundaryNeighbour>& task_neighbours : neighbours) {
        for (const auto& [point, cell] : task_neighbours) {
            has_earlier[point] = true;
            const std::uint32_t target = table.find(cell);
            if (targets[point] == point && !has_earlier[target]) targets[point] = target;
        }
    }
    return targets;
}

/// For each point, whether two triangles of which it is the lowest corner may be the same. Each point has a Bloom
/// filter of one word, which is read in the mesh's own order where a table of all triangles would be read at random.
/// Empty if there is no such point.
std::vector<std::uint8_t> possible_duplicates(std::span<const Triangle> triangles, std::size_t point_count) {
    std::vector<std::uint64_t> seen(point_count);
    std::vector<std::uint8_t> suspect;
    for (const Triangle& t : triangles) {
        const HashKey corners = sorted_corners(t);
        const std::uint64_t hash = corners.hash(), one = 1;
        const std::uint64_t bits = one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63);
        if ((seen[corners.a] & bits) == bits) {
            suspect.resize(point_count);
            suspect[corners.a] = 1;
        }
        seen[corners.a] |= bits;
    }
    return suspect;
}

}  // namespace

std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded) {
    welded = merge_targets(points);
    std::vector<Vec3> distinct(points.size());
    std::uint32_t count = 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const std::uint32_t target = std::exchange(welded[k], count);
        welded[k] = welded[target];
        distinct[count] = points[k];
        count += target == k ? 1 : 0;
    }
    distinct.resize(count);
    return distinct;
}

std::vector<Triangle> distinct_triangles(std::span<const Triangle> triangles, std::span<const std::uint32_t> welded) {
    std::vector<Triangle> result(triangles.begin(), triangles.end());
    parallel_each(result.size(), triangles_per_weld_task,
                  [&](std::size_t k) { result[k] = {welded[result[k].a], welded[result[k].b], welded[result[k].c]}; });
    const std::vector<std::uint8_t> suspect = possible_duplicates(result, welded.size());
    std::vector<std::uint32_t> indices;
    std::vector<HashKey> keys;
    bool any_dropped = false;
    for (std::uint32_t k = 0; k < result.size(); ++k) {
        const HashKey corners = sorted_corners(result[k]);
        any_dropped |= corners.a == corners.b || corners.b == corners.c;
        if (suspect.empty() || suspect[corners.a] == 0) continue;
        indices.push_back(k);
        keys.push_back(corners);
    }
    const std::vector<std::uint32_t> firsts = KeyTable(keys).fill();
    for (std::size_t k = 0; k < indices.size(); ++k) {
        if (firsts[k] == k) continue;
        result[indices[k]] = {};
        any_dropped = true;
    }
    if (any_dropped) std::erase_if(result, [](const Triangle& t) { return !has_three_corners(t); });
    return result;
}

}  // namespace sinew
