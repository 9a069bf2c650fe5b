#include "welding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "box.hpp"

namespace sinew {
namespace {

using Key = std::array<std::uint32_t, 3>;
constexpr std::uint32_t vacant = 0xFFFFFFFF;

/// Numbers distinct keys in the order of their arrival. Open addressing, never more than half full.
class KeyTable {
public:
    explicit KeyTable(std::size_t capacity) : slots_(std::bit_ceil(2 * capacity + 2), vacant) {
        keys_.reserve(capacity);
    }

    /// The key's number, or `vacant`.
    std::uint32_t find(const Key& key) { return slot(key); }

    /// Whether the key is new.
    bool insert(const Key& key) {
        std::uint32_t& found = slot(key);
        if (found != vacant) return false;
        found = static_cast<std::uint32_t>(keys_.size());
        keys_.push_back(key);
        return true;
    }

    void prefetch(const Key& key) const { __builtin_prefetch(&slots_[home(key)]); }

private:
    [[nodiscard]] std::size_t home(const Key& key) const {
        const std::uint64_t mixed =
            key[0] * 0x9E3779B97F4A7C15ULL + key[1] * 0xC2B2AE3D27D4EB4FULL + key[2] * 0x165667B19E3779F9ULL;
        return (mixed >> 32) & (slots_.size() - 1);
    }

    std::uint32_t& slot(const Key& key) {
        for (std::size_t at = home(key);; at = (at + 1) & (slots_.size() - 1)) {
            if (slots_[at] == vacant) return slots_[at];
            const Key& held = keys_[slots_[at]];
            if (held[0] == key[0] && held[1] == key[1] && held[2] == key[2]) return slots_[at];
        }
    }

    std::vector<std::uint32_t> slots_;
    std::vector<Key> keys_;
};

/// Items between asking for a slot and using it: about one trip to memory.
constexpr std::size_t look_ahead = 12;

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
    const std::size_t low = axes[0].size() / 50, high = axes[0].size() - 1 - low;
    Box box{{axes[0][low], axes[1][low], axes[2][low]}, {axes[0][high], axes[1][high], axes[2][high]}};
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

Key sorted_corners(Triangle t) {
    const std::uint32_t low = std::min({t.a, t.b, t.c}), high = std::max({t.a, t.b, t.c});
    return {low, t.a + t.b + t.c - low - high, high};
}

}  // namespace

std::vector<Vec3> merge_points(std::span<const Vec3> points, std::vector<std::uint32_t>& welded) {
    welded.resize(points.size());
    if (points.empty()) return {};
    const WeldLattice lattice(bulk_box(points));
    KeyTable table(points.size());
    std::vector<std::uint32_t> point_of_key;
    std::vector<Vec3> distinct;
    point_of_key.reserve(points.size());
    distinct.reserve(points.size());
    for (std::size_t k = 0; k < points.size(); ++k) {
        Key across;
        if (k + look_ahead < points.size()) table.prefetch(lattice.cell(points[k + look_ahead], across));
        const Key own = lattice.cell(points[k], across);
        if (!table.insert(own)) {
            welded[k] = point_of_key[table.find(own)];
            continue;
        }
        welded[k] = vacant;
        const unsigned walls =
            (own[0] != across[0] ? 1U : 0U) | (own[1] != across[1] ? 2U : 0U) | (own[2] != across[2] ? 4U : 0U);
        for (unsigned axes = walls; axes != 0 && welded[k] == vacant; axes = (axes - 1) & walls) {
            const std::uint32_t twin =
                table.find({(axes & 1) != 0 ? across[0] : own[0], (axes & 2) != 0 ? across[1] : own[1],
                            (axes & 4) != 0 ? across[2] : own[2]});
            Key unused;
            // A twin counts only if it founded its cell, so that merges cannot chain along a row of cells.
            if (twin != vacant && table.find(lattice.cell(distinct[point_of_key[twin]], unused)) == twin) {
                welded[k] = point_of_key[twin];
            }
        }
        if (welded[k] == vacant) {
            welded[k] = static_cast<std::uint32_t>(distinct.size());
            distinct.push_back(points[k]);
        }
        point_of_key.push_back(welded[k]);
    }
    return distinct;
}

std::vector<Triangle> distinct_triangles(std::span<const Triangle> triangles, std::span<const std::uint32_t> welded) {
    std::vector<Triangle> result;
    result.reserve(triangles.size());
    for (const Triangle& given : triangles) {
        const Triangle t{welded[given.a], welded[given.b], welded[given.c]};
        if (t.a != t.b && t.b != t.c && t.c != t.a) result.push_back(t);
    }
    KeyTable table(result.size());
    std::size_t kept = 0;
    for (std::size_t k = 0; k < result.size(); ++k) {
        if (k + look_ahead < result.size()) table.prefetch(sorted_corners(result[k + look_ahead]));
        if (table.insert(sorted_corners(result[k]))) result[kept++] = result[k];
    }
    result.resize(kept);
    return result;
}

}  // namespace sinew
