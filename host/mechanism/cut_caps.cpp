// Ear clipping, with each hole first joined to its outline by a slit.
#include "mechanism/cut_caps.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/rotation.hpp"

namespace sinew::machine {
namespace {

struct CapPoint {
    double x = 0, y = 0;
    std::uint32_t index = 0;

    [[nodiscard]] bool is_at(const CapPoint& other) const { return x == other.x && y == other.y; }
};
using CapLoop = std::vector<CapPoint>;

/// Twice the triangle's area, which is positive if it runs anticlockwise.
double leftness(const CapPoint& a, const CapPoint& b, const CapPoint& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double loop_area(const CapLoop& loop) {
    double area = 0;
    for (std::size_t k = 2; k < loop.size(); ++k) area += leftness(loop[0], loop[k - 1], loop[k]) / 2;
    return area;
}

bool surrounds(const CapLoop& loop, const CapPoint& point) {
    bool inside = false;
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const CapPoint &a = loop[k], &b = loop[(k + 1) % loop.size()];
        if ((a.y > point.y) != (b.y > point.y) && (leftness(a, b, point) > 0) == (b.y > a.y)) inside = !inside;
    }
    return inside;
}

std::vector<CapLoop> closed_loops(std::span<const Vec3> points,
                                  std::span<const std::pair<std::uint32_t, std::uint32_t>> edges, Vec3 normal) {
    const Vec3 u = perpendicular(normal), v = cross(normal, u);
    const auto key = [&](std::uint32_t k) { return std::array{points[k].x, points[k].y, points[k].z}; };
    std::multimap<std::array<float, 3>, std::uint32_t> next;
    for (const auto& [from, to] : edges) {
        if (key(from) != key(to)) next.emplace(key(from), to);
    }
    std::vector<CapLoop> loops;
    while (!next.empty()) {
        const std::array<float, 3> start = next.begin()->first;
        CapLoop loop;
        for (auto edge = next.begin(); edge != next.end(); edge = next.find(key(loop.back().index))) {
            loop.push_back({dot(points[edge->second], u), dot(points[edge->second], v), edge->second});
            next.erase(edge);
            if (key(loop.back().index) == start) break;
        }
        if (loop.size() > 2 && key(loop.back().index) == start) loops.push_back(std::move(loop));
    }
    return loops;
}

/// Joins the hole's first point to the nearest point of the outline that it can see.
void slit_to(CapLoop& outline, const CapLoop& hole) {
    const CapPoint from = hole[0];
    const std::size_t count = outline.size();
    const auto is_seen = [&](std::size_t at) {
        const CapPoint &before = outline[(at + count - 1) % count], &to = outline[at],
                       &after = outline[(at + 1) % count];
        const bool first = leftness(before, to, from) > 0, second = leftness(to, after, from) > 0;
        if (leftness(before, to, after) > 0 ? !(first && second) : !(first || second)) return false;
        for (std::size_t k = 0; k < count; ++k) {
            const CapPoint &a = outline[k], &b = outline[(k + 1) % count];
            if (leftness(from, to, a) * leftness(from, to, b) < 0 && leftness(a, b, from) * leftness(a, b, to) < 0) {
                return false;
            }
        }
        return true;
    };
    // Holes are taken from right to left, each from its rightmost point, so no hole is in the way on that side.
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t k = 0; k < count; ++k) {
        if (outline[k].x >= from.x) order.emplace_back(std::hypot(outline[k].x - from.x, outline[k].y - from.y), k);
    }
    std::ranges::sort(order);
    const auto seen = std::ranges::find_if(order, [&](const auto& entry) { return is_seen(entry.second); });
    if (seen == order.end()) return;
    CapLoop detour = hole;
    detour.insert(detour.end(), {from, outline[seen->second]});
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(seen->second) + 1, detour.begin(), detour.end());
}

/// `loop` runs anticlockwise. One that crosses itself is filled as far as it has ears.
void clip_ears(CapLoop loop, bool reversed, std::vector<Triangle>& triangles) {
    // Points along a side are in line but for rounding, and must make no sliver or slip past an ear's edge.
    const double slight = 1e-7 * loop_area(loop);
    for (std::size_t at = 0, misses = 0; loop.size() > 2 && misses < loop.size(); at = (at + 1) % loop.size()) {
        const CapPoint a = loop[(at + loop.size() - 1) % loop.size()], b = loop[at], c = loop[(at + 1) % loop.size()];
        const auto intrudes = [&](const CapPoint& p) {
            return leftness(c, a, p) >= -slight && leftness(a, b, p) >= 0 && leftness(b, c, p) >= 0 && !p.is_at(a) &&
                   !p.is_at(b) && !p.is_at(c);
        };
        if (leftness(a, b, c) <= slight || std::ranges::any_of(loop, intrudes)) {
            ++misses;
            continue;
        }
        triangles.push_back(reversed ? Triangle{c.index, b.index, a.index} : Triangle{a.index, b.index, c.index});
        loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(at));
        misses = 0;
    }
}

}  // namespace

std::vector<Triangle> cap_loops(std::span<const Vec3> points,
                                std::span<const std::pair<std::uint32_t, std::uint32_t>> edges, Vec3 normal) {
    std::vector<CapLoop> loops = closed_loops(points, edges, normal);
    std::vector<std::pair<double, std::size_t>> order;
    std::vector<bool> reversed;
    for (CapLoop& loop : loops) {
        const double area = loop_area(loop);
        order.emplace_back(-std::abs(area), reversed.size());
        reversed.push_back(area < 0);
        if (area < 0) std::ranges::reverse(loop);
    }
    std::ranges::sort(order);
    std::vector<std::size_t> outlines;
    std::vector<std::vector<CapLoop>> holes(loops.size());
    for (const auto& entry : order) {
        CapLoop& loop = loops[entry.second];
        const auto around = std::find_if(outlines.rbegin(), outlines.rend(), [&](std::size_t k) {
            return reversed[k] != reversed[entry.second] &&
                   std::ranges::all_of(loop, [&](const CapPoint& point) { return surrounds(loops[k], point); });
        });
        if (around == outlines.rend()) {
            outlines.push_back(entry.second);
            continue;
        }
        std::ranges::reverse(loop);
        std::rotate(loop.begin(), std::ranges::max_element(loop, {}, &CapPoint::x), loop.end());
        holes[*around].push_back(loop);
    }
    std::vector<Triangle> triangles;
    for (const std::size_t k : outlines) {
        std::ranges::stable_sort(holes[k], {}, [](const CapLoop& hole) { return -hole[0].x; });
        for (const CapLoop& hole : holes[k]) slit_to(loops[k], hole);
        clip_ears(loops[k], reversed[k], triangles);
    }
    return triangles;
}

}  // namespace sinew::machine
