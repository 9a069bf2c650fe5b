// Distance from the wrist is a height over the hand's surface. A digit is a peak of it, down to the first pass that
// leads to another peak.
#include "skeleton/fit/digits.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "kernels/disjoint_sets.hpp"

namespace sinew::skeleton {
namespace {

// In hand lengths.
constexpr float lowest_level = 0.18F, highest_level = 1.35F, least_digit = 0.07F, stoutest_digit = 0.24F;

constexpr std::uint32_t no_rank = 0xFFFFFFFF;

struct Landscape {
    std::vector<Vec3> points;                                    ///< The highest first.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;  ///< The lower end, then the higher; sorted.
    std::uint32_t inside = 0;                                    ///< The points after this many lie below the hand.
    std::vector<bool> strays;  ///< For each point, whether an edge leads from it to something out of the hand's reach.
};

Landscape hand_landscape(const Surface& surface, const Affine& to_hand) {
    std::vector<float> levels(surface.points.size());
    std::vector<std::uint32_t> order, rank(surface.points.size(), no_rank);
    for (std::size_t k = 0; k < levels.size(); ++k) {
        const Vec3 p = map_point(to_hand, surface.points[k]);
        levels[k] = p.y < 0.15F * length(p) || p.y < 0.05F ? 0 : length(p);
    }
    const auto within = [&](std::uint32_t k) { return levels[k] > lowest_level && levels[k] < highest_level; };
    std::vector<Triangle> triangles;
    for (const Triangle t : std::span(surface.triangles).first(surface.body_triangles)) {
        if (!within(t.a) && !within(t.b) && !within(t.c)) continue;
        triangles.push_back(t);
        for (const std::uint32_t corner : {t.a, t.b, t.c}) {
            if (levels[corner] < highest_level && std::exchange(rank[corner], 0) == no_rank) order.push_back(corner);
        }
    }
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t k) { return levels[k]; });
    Landscape land{.strays = std::vector<bool>(order.size())};
    for (const std::uint32_t k : order) {
        rank[k] = static_cast<std::uint32_t>(land.points.size());
        land.points.push_back(map_point(to_hand, surface.points[k]));
        land.inside += static_cast<std::uint32_t>(within(k));
    }
    for (const Triangle t : triangles) {
        for (const auto& [a, b] : {std::pair{t.a, t.b}, {t.b, t.c}, {t.c, t.a}}) {
            const auto [higher, lower] = std::minmax(rank[a], rank[b]);
            if (lower != no_rank) land.edges.emplace_back(lower, higher);
            if (lower == no_rank && higher != no_rank) land.strays[higher] = true;
        }
    }
    std::ranges::sort(land.edges);
    return land;
}

struct Peak {
    std::uint32_t summit;
    float foot;   ///< The level of its pass.
    bool joined;  ///< False for the top of a separate shell.
};

/// Floods the landscape from the top. `owners` gets the summit that each point first belongs to.
std::vector<Peak> find_peaks(const Landscape& land, DisjointSets& owners) {
    const auto level = [&](std::uint32_t k) { return length(land.points[k]); };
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
        const float low = length(land.points[lower]), high = length(land.points[higher]);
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
