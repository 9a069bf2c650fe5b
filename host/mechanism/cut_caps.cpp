// Ear clipping, after each hole is connected to its outline by a bridge edge.
#include "mechanism/cut_caps.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/rotation.hpp"

namespace sinew::mechanism {
namespace {

struct CapPoint {
    double x = 0, y = 0;
    std::uint32_t index = 0;

    [[nodiscard]] bool is_at(const CapPoint& other) const { return x == other.x && y == other.y; }
};
using CapLoop = std::vector<CapPoint>;

/// Twice the triangle's area, which is positive if it runs anticlockwise.
double orientation(const CapPoint& a, const CapPoint& b, const CapPoint& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double loop_area(const CapLoop& loop) {
    double area = 0;
    for (std::size_t k = 2; k < loop.size(); ++k) area += orientation(loop[0], loop[k - 1], loop[k]) / 2;
    return area;
}

bool contains_point(const CapLoop& loop, const CapPoint& point) {
    bool inside = false;
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const CapPoint &a = loop[k], &b = loop[(k + 1) % loop.size()];
        if ((a.y > point.y) != (b.y > point.y) && (orientation(a, b, point) > 0) == (b.y > a.y)) inside = !inside;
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

/// Connects the hole's first point to the nearest visible point of the outline.
void bridge_hole(CapLoop& outline, const CapLoop& hole) {
    const CapPoint from = hole[0];
    const std::size_t count = outline.size();
    const auto is_visible = [&](std::size_t at) {
        const CapPoint &before = outline[(at + count - 1) % count], &to = outline[at],
                       &after = outline[(at + 1) % count];
        const bool first = orientation(before, to, from) > 0, second = orientation(to, after, from) > 0;
        if (orientation(before, to, after) > 0 ? !(first && second) : !(first || second)) return false;
        for (std::size_t k = 0; k < count; ++k) {
            const CapPoint &a = outline[k], &b = outline[(k + 1) % count];
            if (orientation(from, to, a) * orientation(from, to, b) < 0 &&
                orientation(a, b, from) * orientation(a, b, to) < 0) {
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
    const auto visible = std::ranges::find_if(order, [&](const auto& entry) { return is_visible(entry.second); });
    if (visible == order.end()) return;
    CapLoop detour = hole;
    detour.insert(detour.end(), {from, outline[visible->second]});
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(visible->second) + 1, detour.begin(), detour.end());
}

/// `loop` runs anticlockwise. One that crosses itself is filled as far as it has ears.
void clip_ears(CapLoop loop, bool reversed, std::vector<Triangle>& triangles) {
    // Nearly collinear points must neither form a sliver nor escape the containment test.
    const double epsilon = 1e-7 * loop_area(loop);
    for (std::size_t at = 0, misses = 0; loop.size() > 2 && misses < loop.size(); at = (at + 1) % loop.size()) {
        const CapPoint a = loop[(at + loop.size() - 1) % loop.size()], b = loop[at], c = loop[(at + 1) % loop.size()];
        const auto is_inside_ear = [&](const CapPoint& p) {
            return orientation(c, a, p) >= -epsilon && orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 &&
                   !p.is_at(a) && !p.is_at(b) && !p.is_at(c);
        };
        if (orientation(a, b, c) <= epsilon || std::ranges::any_of(loop, is_inside_ear)) {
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
                   std::ranges::all_of(loop, [&](const CapPoint& point) { return contains_point(loops[k], point); });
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
        for (const CapLoop& hole : holes[k]) bridge_hole(loops[k], hole);
        clip_ears(loops[k], reversed[k], triangles);
    }
    return triangles;
}

}  // namespace sinew::mechanism
