// Distance from the wrist is a height over the hand's surface. A digit is a peak of it, down to the first pass that
// leads to another peak.
#include "skeleton/fit/digits.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/descending.hpp"
#include "kernels/disjoint_sets.hpp"
#include "kernels/parallel.hpp"

namespace sinew::skeleton {
namespace {

// In hand lengths.
constexpr float lowest_level = 0.18F, highest_level = 1.35F, least_digit = 0.07F, stoutest_digit = 0.24F;

constexpr std::uint32_t no_rank = 0xFFFFFFFF;

struct Landscape {
    std::vector<Vec3> points;                                    ///< The highest first.
    std::vector<float> levels;                                   ///< Their distances from the wrist.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;  ///< The lower end, then the higher; sorted.
    std::uint32_t inside = 0;                                    ///< The points after this many lie below the hand.
    std::vector<bool> strays;  ///< For each point, whether an edge leads from it to something out of the hand's reach.
};

/// The body's triangles that have a corner which is `within`, in order.
std::vector<Triangle> triangles_at(const Surface& surface, const std::vector<std::uint8_t>& within) {
    constexpr std::size_t triangles_per_task = 16384;
    std::vector<std::vector<Triangle>> parts(surface.body_triangles / triangles_per_task + 1);
    parallel_ranges(surface.body_triangles, triangles_per_task, [&](std::size_t begin, std::size_t end) {
        std::ranges::copy_if(std::span(surface.triangles).subspan(begin, end - begin),
                             std::back_inserter(parts[begin / triangles_per_task]),
                             [at = within.data()](Triangle t) { return (at[t.a] | at[t.b] | at[t.c]) != 0; });
    });
    std::vector<Triangle> triangles;
    for (const std::vector<Triangle>& part : parts) triangles.insert(triangles.end(), part.begin(), part.end());
    return triangles;
}

Landscape hand_landscape(const Surface& surface, const Affine& to_hand) {
    std::vector<float> levels(surface.points.size());
    std::vector<std::uint8_t> within(levels.size());
    parallel_ranges(levels.size(), 8192, [&](std::size_t begin, std::size_t end) {
        const Affine map = to_hand;
        for (std::size_t k = begin; k < end; ++k) {
            const Vec3 p = map_point(map, surface.points[k]);
            levels[k] = p.y < std::max(0.15F * length(p), 0.05F) ? 0 : length(p);
        }
        std::transform(&levels[begin], &levels[begin] + (end - begin), &within[begin],
                       [](float level) { return level > lowest_level && level < highest_level; });
    });
    const std::vector<Triangle> triangles = triangles_at(surface, within);
    std::vector<std::uint32_t> order, rank(surface.points.size(), no_rank);
    for (const Triangle t : triangles) {
        for (const std::uint32_t corner : {t.a, t.b, t.c}) {
            if (levels[corner] < highest_level && std::exchange(rank[corner], 0) == no_rank) order.push_back(corner);
        }
    }
    Landscape land{.strays = std::vector<bool>(order.size())};
    for (const std::uint32_t k : descending(order, [&](std::uint32_t point) { return levels[point]; })) {
        rank[k] = static_cast<std::uint32_t>(land.points.size());
        land.levels.push_back(length(land.points.emplace_back(map_point(to_hand, surface.points[k]))));
        land.inside += within[k];
    }
    // Listing the edges by one end and then by the other sorts them.
    const Csr<std::uint32_t> downward(order.size(), [&](const auto& add) {
        for (const Triangle t : triangles) {
            for (const auto& [a, b] : {std::pair{t.a, t.b}, {t.b, t.c}, {t.c, t.a}}) {
                if (std::min(rank[a], rank[b]) != no_rank) add(std::min(rank[a], rank[b]), std::max(rank[a], rank[b]));
            }
        }
    });
    const Csr<std::uint32_t> upward(order.size(), [&](const auto& add) {
        for (std::uint32_t higher = 0; higher < order.size(); ++higher) {
            for (const std::uint32_t lower : downward[higher]) {
                if (lower != no_rank) add(lower, higher);
                if (lower == no_rank) land.strays[higher] = true;
            }
        }
    });
    land.edges.reserve(upward.items().size());
    for (std::uint32_t lower = 0; lower < order.size(); ++lower) {
        for (const std::uint32_t higher : upward[lower]) land.edges.emplace_back(lower, higher);
    }
    land.edges.erase(std::ranges::unique(land.edges).begin(), land.edges.end());
    return land;
}

struct Peak {
    std::uint32_t summit;
    float foot;   ///< The level of its pass.
    bool joined;  ///< False for the top of a separate shell.
};

/// Floods the landscape from the top. `owners` gets the summit that each point first belongs to.
std::vector<Peak> find_peaks(const Landscape& land, DisjointSets& owners) {
    const auto level = [&](std::uint32_t k) { return land.levels[k]; };
    DisjointSets regions(land.points.size());  // A region's root is its summit.
    std::vector<bool> settled(land.points.size());
    std::vector<float> lowest(land.points.size(), Box::far);
    std::vector<Peak> peaks;
    for (const auto& [lower, higher] : land.edges) {
        const auto [major, minor] = std::minmax({regions.root(lower), regions.root(higher)});
        const float here = lower < land.inside ? level(lower) : lowest_level;
        lowest[major] = std::min(lowest[major], here);
        if (major == minor || lower >= land.inside) continue;
        if (level(minor) - here < least_digit) {
            owners.join(major, minor);
        } else {
            for (const std::uint32_t summit : {major, minor}) {
                if (!settled[summit]) peaks.push_back({summit, here, true});
                settled[summit] = true;
            }
        }
        regions.join(major, minor);
    }
    for (std::uint32_t k = 0; k < land.inside; ++k) {
        if (regions.root(k) == k && !settled[k] && level(k) - lowest[k] >= least_digit)
            peaks.push_back({k, lowest[k], false});
    }
    // What runs on out of reach is a thigh, a cheek or a sword.
    std::vector<bool> passes_by(land.points.size());
    for (std::uint32_t k = 0; k < land.inside; ++k) {
        if (land.strays[k]) passes_by[owners.root(k)] = true;
    }
    std::erase_if(peaks, [&](const Peak& peak) { return passes_by[peak.summit]; });
    return peaks;
}

/// The middle and radius of a peak's outline at one level.
PathPoint contour(const Landscape& land, DisjointSets& owners, const Peak& peak, float level) {
    Box box;
    for (const auto& [lower, higher] : land.edges) {
        const float low = land.levels[lower], high = land.levels[higher];
        if (low > level || high <= level || owners.root(higher) != peak.summit) continue;
        box.add(lerp(land.points[lower], land.points[higher], (level - low) / (high - low)));
    }
    if (box.empty()) box.add(land.points[peak.summit]);
    return {box.centre(), box.longest_side() / 2};
}

}  // namespace

std::vector<Path> find_digits(const Surface& surface, const Affine& to_hand) {
    constexpr std::size_t most_peaks = 40;  // A gauntlet has a few shells for each finger; a hairy paw has hundreds.
    const Landscape land = hand_landscape(surface, to_hand);
    DisjointSets owners(land.points.size());
    std::vector<Peak> peaks = find_peaks(land, owners);
    std::ranges::sort(peaks, {}, &Peak::summit);
    std::vector<Path> digits, shells;
    for (const Peak& peak : std::span(peaks).first(std::min(peaks.size(), most_peaks))) {
        const float top = length(land.points[peak.summit]);
        std::vector<PathPoint> points;
        for (const float share : {0.15F, 0.5F, 0.8F})
            points.push_back(contour(land, owners, peak, peak.foot + share * (top - peak.foot)));
        points.push_back({points[2].at + (points[2].at - points[1].at) * (2.0F / 3), points[2].depth});
        const Path digit(std::move(points));
        // A nail, a plate or the lower joint of a robot's finger lies along a digit that was already found.
        const bool part_of_one = !peak.joined && std::ranges::any_of(shells, [&](const Path& other) {
            const PathPoint near = other.point(other.nearest(digit.end()));
            return distance(near.at, digit.end()) < 1.1F * std::max(near.depth, digit.points()[2].depth) + 0.02F;
        });
        shells.push_back(digit);
        const bool outward = length(digit.end()) > length(digit.start());
        if (!part_of_one && outward && top > 0.33F && (digits.empty() || digit.points()[2].depth < stoutest_digit))
            digits.push_back(digit);
    }
    return digits;
}

}  // namespace sinew::skeleton
