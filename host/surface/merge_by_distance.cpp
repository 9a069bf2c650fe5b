#include "surface/merge_by_distance.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

#include "core/box.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

using Key = std::array<std::uint32_t, 3>;
constexpr std::uint32_t empty_slot = 0xFFFFFFFF;

std::uint64_t hash_key(const Key& key) {
    return key[0] * 0x9E3779B97F4A7C15ULL + key[1] * 0xC2B2AE3D27D4EB4FULL + key[2] * 0x165667B19E3779F9ULL;
}

/// A hash table from a key to its first index in a list. Open addressing, at most half full. A slot holds the index in
/// its low bits and further hash bits above them, so a collision seldom reads the list.
class KeyTable {
public:
    explicit KeyTable(std::span<const Key> keys)
        : keys_(keys),
          slots_(std::bit_ceil(2 * keys.size() + 2), empty_slot),
          index_mask_(static_cast<std::uint32_t>(slots_.size() - 1)) {}

    /// Inserts every key, and returns for each the index of its first occurrence.
    std::vector<std::uint32_t> fill() {
        constexpr std::size_t look_ahead = 16;  // Prefetch distance, in keys.
        std::vector<std::uint32_t> firsts(keys_.size());
        for (std::uint32_t k = 0; k < keys_.size(); ++k) {
            if (k + look_ahead < keys_.size()) prefetch(keys_[k + look_ahead]);
            std::uint32_t& found = slots_[slot_of(keys_[k])];
            if (found == empty_slot) found = tag(keys_[k]) | k;
            firsts[k] = found & index_mask_;
        }
        return firsts;
    }

    /// `empty_slot` if the key is not in the list.
    [[nodiscard]] std::uint32_t find(const Key& key) const {
        const std::uint32_t found = slots_[slot_of(key)];
        return found == empty_slot ? empty_slot : found & index_mask_;
    }

    void prefetch(const Key& key) const { __builtin_prefetch(&slots_[home_slot(key)]); }

private:
    [[nodiscard]] std::uint32_t home_slot(const Key& key) const { return (hash_key(key) >> 32) & index_mask_; }
    [[nodiscard]] std::uint32_t tag(const Key& key) const { return (hash_key(key) >> 32) & ~index_mask_; }

    [[nodiscard]] std::uint32_t slot_of(const Key& key) const {
        for (std::uint32_t at = home_slot(key);; at = (at + 1) & index_mask_) {
            if (slots_[at] == empty_slot) return at;
            if ((slots_[at] & ~index_mask_) != tag(key)) continue;
            const Key& stored = keys_[slots_[at] & index_mask_];
            if (stored[0] == key[0] && stored[1] == key[1] && stored[2] == key[2]) return at;
        }
    }

    std::span<const Key> keys_;
    std::vector<std::uint32_t> slots_;
    std::uint32_t index_mask_;
};

constexpr std::size_t points_per_weld_task = 4096;

/// A trimmed bounding box, so that a distant outlier does not coarsen the merge distance.
Box robust_box(std::span<const Vec3> points) {
    constexpr std::size_t sample_count = 1024;
    std::array<std::vector<float>, 3> axes;
    for (std::size_t k = 0; k < points.size(); k += points.size() / sample_count + 1) {
        axes[0].push_back(points[k].x);
        axes[1].push_back(points[k].y);
        axes[2].push_back(points[k].z);
    }
    for (auto& axis : axes) std::ranges::sort(axis);
    const auto trimmed = [&](std::size_t one_in) {
        const std::size_t low = axes[0].size() / one_in, high = axes[0].size() - 1 - low;
        return Box{{axes[0][low], axes[1][low], axes[2][low]}, {axes[0][high], axes[1][high], axes[2][high]}};
    };
    Box box = trimmed(50);
    // In a low-polygon mesh, outliers can be more than 2% of the points.
    constexpr float max_spread = 50;
    const Box core = trimmed(4);
    if (core.longest_side() > 0 && box.longest_side() > max_spread * core.longest_side()) return core;
    if (box.longest_side() > 0) return box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

/// A fine lattice: points in the same cell are merged.
class WeldLattice {
public:
    explicit WeldLattice(const Box& box)
        : centre_(box.centre()), scale_(box.longest_side() > 0 ? cells_per_side / box.longest_side() : 1) {}

    /// The point's cell. `across` is the adjacent cell on each axis where the point is within the boundary margin.
    Key cell(Vec3 point, Key& across) const {
        return {along(point.x, centre_.x, across[0]), along(point.y, centre_.y, across[1]),
                along(point.z, centre_.z, across[2])};
    }

private:
    static constexpr double cells_per_side = 65536;
    static constexpr double boundary_margin = 1.0 / 16;  ///< In cells: the rounding that exporters leave along a seam.

    std::uint32_t along(double value, double centre, std::uint32_t& across) const {
        // The half-cell offset keeps the centre plane, where a mirrored model has its seam, off the cell boundaries.
        constexpr double limit = 4e15;
        const double fine = std::clamp((value - centre) * scale_, -limit, limit) + 0.5;
        const auto whole = static_cast<std::int64_t>(fine) - (fine < 0 ? 1 : 0);
        const double rest = fine - static_cast<double>(whole);
        across =
            static_cast<std::uint32_t>(whole + (rest > 1 - boundary_margin ? 1 : 0) - (rest < boundary_margin ? 1 : 0));
        return static_cast<std::uint32_t>(whole);
    }

    Vec3 centre_;
    double scale_;
};

/// Calls `visit(cell)` for each adjacent cell whose boundary the point is near.
template <typename Visit>
void each_cell_across(const Key& own, const Key& across, const Visit& visit) {
    const unsigned near_axes =
        (own[0] != across[0] ? 1U : 0U) | (own[1] != across[1] ? 2U : 0U) | (own[2] != across[2] ? 4U : 0U);
    for (unsigned axes = near_axes; axes != 0; axes = (axes - 1) & near_axes) {
        visit(Key{(axes & 1) != 0 ? across[0] : own[0], (axes & 2) != 0 ? across[1] : own[1],
                  (axes & 4) != 0 ? across[2] : own[2]});
    }
}

/// An adjacent cell whose boundary a point is near.
struct BoundaryNeighbour {
    std::uint32_t point;
    Key cell;
};

/// For each point, an earlier one that it is merged with, or itself.
std::vector<std::uint32_t> merge_targets(std::span<const Vec3> points) {
    const WeldLattice lattice(robust_box(points));
    const auto cells = std::make_unique_for_overwrite<Key[]>(points.size());
    std::vector<std::vector<BoundaryNeighbour>> neighbours(points.size() / points_per_weld_task + 1);
    parallel_ranges(points.size(), points_per_weld_task, [&](std::size_t begin, std::size_t end) {
        std::vector<BoundaryNeighbour> found;
        found.reserve((end - begin) / 2);
        for (auto k = static_cast<std::uint32_t>(begin); k < end; ++k) {
            Key across;
            cells[k] = lattice.cell(points[k], across);
            each_cell_across(cells[k], across, [&](const Key& cell) { found.push_back({k, cell}); });
        }
        neighbours[begin / points_per_weld_task] = std::move(found);
    });
    KeyTable table({cells.get(), points.size()});
    std::vector<std::uint32_t> targets = table.fill();

    // Few of these lead from a cell's first point to an earlier cell, and only those need the sequential pass.
    parallel_each(neighbours.size(), 1, [&](std::size_t task) {
        for (const BoundaryNeighbour& neighbour : neighbours[task]) table.prefetch(neighbour.cell);
        std::erase_if(neighbours[task], [&](const BoundaryNeighbour& neighbour) {
            return targets[neighbour.point] != neighbour.point || table.find(neighbour.cell) > neighbour.point;
        });
    });
    for (const std::vector<BoundaryNeighbour>& task_neighbours : neighbours) {
        for (const auto& [point, cell] : task_neighbours) {
            // A target must be unmerged itself, so that merges cannot chain along a row of cells.
            const std::uint32_t target = table.find(cell);
            if (targets[point] == point && targets[target] == target) targets[point] = target;
        }
    }
    return targets;
}

Key sorted_corners(Triangle t) {
    const std::uint32_t low = std::min({t.a, t.b, t.c}), high = std::max({t.a, t.b, t.c});
    return {low, t.a + t.b + t.c - low - high, high};
}

/// For each point, whether two triangles of which it is the lowest corner may be the same. Each point has a Bloom
/// filter of one word, which is read in the mesh's own order where a table of all triangles would be read at random.
std::vector<bool> possible_duplicates(std::span<const Triangle> triangles, std::size_t point_count) {
    std::vector<std::uint64_t> seen(point_count);
    std::vector<bool> suspect(point_count);
    for (const Triangle& t : triangles) {
        const Key corners = sorted_corners(t);
        const std::uint64_t hash = hash_key(corners), one = 1;
        const std::uint64_t bits = one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63);
        if ((seen[corners[0]] & bits) == bits) suspect[corners[0]] = true;
        seen[corners[0]] |= bits;
    }
    return suspect;
}

}  // namespace

std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded) {
    welded.clear();
    if (points.empty()) return {};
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
    std::vector<Triangle> result;
    result.reserve(triangles.size());
    for (const Triangle& given : triangles) {
        const Triangle t{welded[given.a], welded[given.b], welded[given.c]};
        if (t.a != t.b && t.b != t.c && t.c != t.a) result.push_back(t);
    }
    const std::vector<bool> suspect = possible_duplicates(result, welded.size());
    std::vector<std::uint32_t> indices;
    std::vector<Key> keys;
    for (std::uint32_t k = 0; k < result.size(); ++k) {
        if (!suspect[std::min({result[k].a, result[k].b, result[k].c})]) continue;
        indices.push_back(k);
        keys.push_back(sorted_corners(result[k]));
    }
    const std::vector<std::uint32_t> firsts = KeyTable(keys).fill();
    bool any_duplicate = false;
    for (std::size_t k = 0; k < indices.size(); ++k) {
        if (firsts[k] == k) continue;
        result[indices[k]].a = empty_slot;
        any_duplicate = true;
    }
    if (any_duplicate) std::erase_if(result, [](const Triangle& t) { return t.a == empty_slot; });
    return result;
}

}  // namespace sinew
