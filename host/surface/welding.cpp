#include "surface/welding.hpp"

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
constexpr std::uint32_t vacant = 0xFFFFFFFF;

std::uint64_t mixed(const Key& key) {
    return key[0] * 0x9E3779B97F4A7C15ULL + key[1] * 0xC2B2AE3D27D4EB4FULL + key[2] * 0x165667B19E3779F9ULL;
}

/// Finds the first place at which a key stands in a list. Open addressing, never more than half full. A slot holds
/// the place in its low bits and more of the hash above them, so that a collision seldom has to read the list.
class KeyTable {
public:
    explicit KeyTable(std::span<const Key> keys)
        : keys_(keys),
          slots_(std::bit_ceil(2 * keys.size() + 2), vacant),
          place_bits_(static_cast<std::uint32_t>(slots_.size() - 1)) {}

    /// Enters every key, and returns for each the first place of its equal.
    std::vector<std::uint32_t> fill() {
        constexpr std::size_t look_ahead = 16;  // Keys between asking for a slot and using it: one trip to memory.
        std::vector<std::uint32_t> firsts(keys_.size());
        for (std::uint32_t k = 0; k < keys_.size(); ++k) {
            if (k + look_ahead < keys_.size()) prefetch(keys_[k + look_ahead]);
            std::uint32_t& found = slots_[slot_of(keys_[k])];
            if (found == vacant) found = tag(keys_[k]) | k;
            firsts[k] = found & place_bits_;
        }
        return firsts;
    }

    /// `vacant` if the key is not in the list.
    [[nodiscard]] std::uint32_t find(const Key& key) const {
        const std::uint32_t found = slots_[slot_of(key)];
        return found == vacant ? vacant : found & place_bits_;
    }

    void prefetch(const Key& key) const { __builtin_prefetch(&slots_[home(key)]); }

private:
    [[nodiscard]] std::uint32_t home(const Key& key) const { return (mixed(key) >> 32) & place_bits_; }
    [[nodiscard]] std::uint32_t tag(const Key& key) const { return (mixed(key) >> 32) & ~place_bits_; }

    [[nodiscard]] std::uint32_t slot_of(const Key& key) const {
        for (std::uint32_t at = home(key);; at = (at + 1) & place_bits_) {
            if (slots_[at] == vacant) return at;
            if ((slots_[at] & ~place_bits_) != tag(key)) continue;
            const Key& held = keys_[slots_[at] & place_bits_];
            if (held[0] == key[0] && held[1] == key[1] && held[2] == key[2]) return at;
        }
    }

    std::span<const Key> keys_;
    std::vector<std::uint32_t> slots_;
    std::uint32_t place_bits_;
};

constexpr std::size_t points_per_weld_task = 4096;

/// The box of most of the points, so that one far-off speck does not coarsen the weld.
Box bulk_box(std::span<const Vec3> points) {
    constexpr std::size_t sample_count = 1024;
    std::array<std::vector<float>, 3> axes;
    for (std::size_t k = 0; k < points.size(); k += points.size() / sample_count + 1) {
        axes[0].push_back(points[k].x);
        axes[1].push_back(points[k].y);
        axes[2].push_back(points[k].z);
    }
    for (auto& axis : axes) std::ranges::sort(axis);
    const auto without_outer = [&](std::size_t one_in) {
        const std::size_t low = axes[0].size() / one_in, high = axes[0].size() - 1 - low;
        return Box{{axes[0][low], axes[1][low], axes[2][low]}, {axes[0][high], axes[1][high], axes[2][high]}};
    };
    Box box = without_outer(50);
    // In a light mesh, a speck can hold more than a fiftieth of the points.
    constexpr float most_spread = 50;
    const Box core = without_outer(4);
    if (core.longest_side() > 0 && box.longest_side() > most_spread * core.longest_side()) return core;
    if (box.longest_side() > 0) return box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

/// A fine lattice on which points in one cell are one point.
class WeldLattice {
public:
    explicit WeldLattice(const Box& box)
        : centre_(box.centre()), scale_(box.longest_side() > 0 ? cells_per_side / box.longest_side() : 1) {}

    /// The point's cell. `across` differs from it on each axis on which the point lies against the cell's wall.
    Key cell(Vec3 point, Key& across) const {
        return {along(point.x, centre_.x, across[0]), along(point.y, centre_.y, across[1]),
                along(point.z, centre_.z, across[2])};
    }

private:
    static constexpr double cells_per_side = 65536;
    static constexpr double wall = 1.0 / 16;  ///< In cells: the rounding that exporters leave along a seam.

    std::uint32_t along(double value, double centre, std::uint32_t& across) const {
        // The half keeps the centre, where a mirrored model has its seam, off the walls.
        constexpr double reach = 4e15;
        const double fine = std::clamp((value - centre) * scale_, -reach, reach) + 0.5;
        const auto whole = static_cast<std::int64_t>(fine) - (fine < 0 ? 1 : 0);
        const double rest = fine - static_cast<double>(whole);
        across = static_cast<std::uint32_t>(whole + (rest > 1 - wall ? 1 : 0) - (rest < wall ? 1 : 0));
        return static_cast<std::uint32_t>(whole);
    }

    Vec3 centre_;
    double scale_;
};

/// Calls `visit(cell)` for each other cell that a point lies against.
template <typename Visit>
void each_cell_across(const Key& own, const Key& across, const Visit& visit) {
    const unsigned walls =
        (own[0] != across[0] ? 1U : 0U) | (own[1] != across[1] ? 2U : 0U) | (own[2] != across[2] ? 4U : 0U);
    for (unsigned axes = walls; axes != 0; axes = (axes - 1) & walls) {
        visit(Key{(axes & 1) != 0 ? across[0] : own[0], (axes & 2) != 0 ? across[1] : own[1],
                  (axes & 4) != 0 ? across[2] : own[2]});
    }
}

/// A cell that a point lies against.
struct WallCrossing {
    std::uint32_t point;
    Key cell;
};

/// For each point, an earlier one that it is merged with, or itself.
std::vector<std::uint32_t> earlier_twins(std::span<const Vec3> points) {
    const WeldLattice lattice(bulk_box(points));
    const auto cells = std::make_unique_for_overwrite<Key[]>(points.size());
    std::vector<std::vector<WallCrossing>> crossings(points.size() / points_per_weld_task + 1);
    parallel_ranges(points.size(), points_per_weld_task, [&](std::size_t begin, std::size_t end) {
        std::vector<WallCrossing> found;
        found.reserve((end - begin) / 2);
        for (auto k = static_cast<std::uint32_t>(begin); k < end; ++k) {
            Key across;
            cells[k] = lattice.cell(points[k], across);
            each_cell_across(cells[k], across, [&](const Key& cell) { found.push_back({k, cell}); });
        }
        crossings[begin / points_per_weld_task] = std::move(found);
    });
    KeyTable table({cells.get(), points.size()});
    std::vector<std::uint32_t> twins = table.fill();

    // Few crossings lead from the first point of a cell to an earlier cell, and only those are settled in order.
    parallel_each(crossings.size(), 1, [&](std::size_t task) {
        for (const WallCrossing& crossing : crossings[task]) table.prefetch(crossing.cell);
        std::erase_if(crossings[task], [&](const WallCrossing& crossing) {
            return twins[crossing.point] != crossing.point || table.find(crossing.cell) > crossing.point;
        });
    });
    for (const std::vector<WallCrossing>& some : crossings) {
        for (const auto& [point, cell] : some) {
            // A twin counts only if it was not merged itself, so that merges cannot chain along a row of cells.
            const std::uint32_t twin = table.find(cell);
            if (twins[point] == point && twins[twin] == twin) twins[point] = twin;
        }
    }
    return twins;
}

Key sorted_corners(Triangle t) {
    const std::uint32_t low = std::min({t.a, t.b, t.c}), high = std::max({t.a, t.b, t.c});
    return {low, t.a + t.b + t.c - low - high, high};
}

/// For each point, whether two triangles of which it is the lowest corner may be the same. Each point has a Bloom
/// filter of one word, which is read in the mesh's own order where a table of all triangles would be read at random.
std::vector<bool> maybe_doubled_at(std::span<const Triangle> triangles, std::size_t point_count) {
    std::vector<std::uint64_t> seen(point_count);
    std::vector<bool> doubtful(point_count);
    for (const Triangle& t : triangles) {
        const Key corners = sorted_corners(t);
        const std::uint64_t hash = mixed(corners), one = 1;
        const std::uint64_t bits = one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63);
        if ((seen[corners[0]] & bits) == bits) doubtful[corners[0]] = true;
        seen[corners[0]] |= bits;
    }
    return doubtful;
}

}  // namespace

std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded) {
    welded.clear();
    if (points.empty()) return {};
    welded = earlier_twins(points);
    std::vector<Vec3> distinct(points.size());
    std::uint32_t count = 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const std::uint32_t twin = std::exchange(welded[k], count);
        welded[k] = welded[twin];
        distinct[count] = points[k];
        count += twin == k ? 1 : 0;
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
    const std::vector<bool> doubtful = maybe_doubled_at(result, welded.size());
    std::vector<std::uint32_t> places;
    std::vector<Key> keys;
    for (std::uint32_t k = 0; k < result.size(); ++k) {
        if (!doubtful[std::min({result[k].a, result[k].b, result[k].c})]) continue;
        places.push_back(k);
        keys.push_back(sorted_corners(result[k]));
    }
    const std::vector<std::uint32_t> firsts = KeyTable(keys).fill();
    bool any_doubled = false;
    for (std::size_t k = 0; k < places.size(); ++k) {
        if (firsts[k] == k) continue;
        result[places[k]].a = vacant;
        any_doubled = true;
    }
    if (any_doubled) std::erase_if(result, [](const Triangle& t) { return t.a == vacant; });
    return result;
}

}  // namespace sinew
