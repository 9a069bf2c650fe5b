#include "surface/surface_cut.hpp"

#include <algorithm>
#include <array>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <numeric>

#include "core/mesh.hpp"
#include "kernels/disjoint_sets.hpp"

namespace sinew {
namespace {

/// In body lengths: a strip of clear evidence that is twice this wide just pays for its two sides.
constexpr float boundary_cost = 0.025F;

/// Capacities are integers, so that the flow ends and its cut is the same everywhere. This many make a unit of area.
constexpr float capacity_unit = 1e10F;

/// Calls `visit(a, b, length)` for each edge. The lengths of two edges add up to the line between their midpoints.
template <typename Visit>
void each_crossing(const OrientedSurface& surface, const Triangle& triangle, const Visit& visit) {
    // In body lengths: a crease of this radius halves the cost, and a longer edge than `widest_crease` has its bend at
    // one end.
    constexpr float crease_radius = 0.04F, narrowest_crease = 0.004F, widest_crease = 0.012F;
    const std::array corners{triangle.a, triangle.b, triangle.c};
    std::array<float, 3> sides{};
    for (int k = 0; k < 3; ++k) sides[k] = distance(surface.points[corners[k]], surface.points[corners[(k + 1) % 3]]);
    for (int k = 0; k < 3; ++k) {
        const std::uint32_t a = corners[k], b = corners[(k + 1) % 3];
        const float bend =
            -dot(surface.normals[a] - surface.normals[b], normalized(surface.points[a] - surface.points[b]));
        const float curvature = std::max(bend, 0.0F) / std::clamp(sides[k], narrowest_crease, widest_crease);
        const float across = std::max(sides[0] + sides[1] + sides[2] - 2 * sides[k], 0.0F) / 4;
        visit(a, b, across / (1 + crease_radius * curvature));
    }
}

struct FlowLink {
    std::uint32_t from = 0, to = 0;
    float capacity = 0;
};

/// Marks the nodes on the source's side. The source and the sink are the last two nodes, and links run both ways.
std::vector<bool> source_side(std::uint32_t count, std::span<const FlowLink> links) {
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, std::uint32_t, std::uint32_t>;
    std::vector<std::uint32_t> next(count + 1);
    for (const FlowLink& link : links) {
        ++next[link.from + 1];
        ++next[link.to + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> arcs(next.back());
    std::vector<Graph::edge_descriptor> reverses(arcs.size());
    std::vector<std::int64_t> capacities(arcs.size()), residuals(arcs.size());
    for (const auto& [from, to, capacity] : links) {
        const std::uint32_t out = next[from]++, back = next[to]++;
        arcs[out] = {from, to};
        arcs[back] = {to, from};
        reverses[out] = {to, back};
        reverses[back] = {from, out};
        capacities[out] = capacities[back] = std::llround(capacity * capacity_unit);
    }
    Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), count);
    const auto by_arc = [&](auto& values) {
        return boost::make_iterator_property_map(values.data(), boost::get(boost::edge_index, graph));
    };
    const auto nodes = boost::get(boost::vertex_index, graph);
    std::vector<boost::default_color_type> trees(count);
    boost::boykov_kolmogorov_max_flow(graph, by_arc(capacities), by_arc(residuals), by_arc(reverses),
                                      boost::make_iterator_property_map(trees.data(), nodes), nodes, count - 2,
                                      count - 1);
    std::vector<bool> sides(count);
    for (std::uint32_t node = 0; node < count; ++node) sides[node] = trees[node] == trees[count - 2];
    return sides;
}

}  // namespace

std::vector<bool> cut_surface(const OrientedSurface& surface, std::span<const float> affinity) {
    std::vector<bool> part(affinity.size());
    if (std::ranges::none_of(affinity, [](float value) { return value > 0; })) return part;
    const auto is_open = [&](std::uint32_t point) { return affinity[point] > excluded; };
    std::vector<std::uint32_t> node_of(affinity.size());
    std::uint32_t count = 0;
    for (std::uint32_t point = 0; point < affinity.size(); ++point) node_of[point] = is_open(point) ? count++ : 0;

    std::vector<float> gains(count);
    std::vector<FlowLink> links;
    for (const Triangle& t : surface.triangles) {
        if (!is_open(t.a) && !is_open(t.b) && !is_open(t.c)) continue;
        const float third = length(area_normal(surface.points, t)) / 6;
        each_crossing(surface, t, [&](std::uint32_t a, std::uint32_t b, float across) {
            if (is_open(a)) gains[node_of[a]] += third * affinity[a];
            if (is_open(a) && is_open(b)) links.push_back({node_of[a], node_of[b], boundary_cost * across});
            if (is_open(a) != is_open(b)) gains[node_of[is_open(a) ? a : b]] -= boundary_cost * across;
        });
    }
    for (std::uint32_t node = 0; node < count; ++node) {
        links.push_back({node, gains[node] > 0 ? count : count + 1, std::abs(gains[node])});
    }
    const std::vector<bool> sides = source_side(count + 2, links);
    for (std::uint32_t point = 0; point < part.size(); ++point) part[point] = is_open(point) && sides[node_of[point]];
    return part;
}

std::vector<SurfacePart> connected_parts(const OrientedSurface& surface, const std::vector<bool>& marked) {
    DisjointSets sets(marked.size());
    for (const auto [a, b, c] : surface.triangles) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            if (marked[from] && marked[to]) sets.join(from, to);
        }
    }
    std::vector<SurfacePart> parts;
    std::vector<std::size_t> part_of(marked.size());
    for (std::uint32_t point = 0; point < marked.size(); ++point) {
        if (!marked[point]) continue;
        part_of[point] = sets.root(point) == point ? parts.size() : part_of[sets.root(point)];
        if (part_of[point] == parts.size()) parts.emplace_back();
        parts[part_of[point]].points.push_back(point);
    }
    for (const Triangle& t : surface.triangles) {
        if (!marked[t.a] && !marked[t.b] && !marked[t.c]) continue;
        SurfacePart& part = parts[part_of[marked[t.a] ? t.a : (marked[t.b] ? t.b : t.c)]];
        part.triangles.push_back(t);
        if (marked[t.a] && marked[t.b] && marked[t.c]) continue;
        each_crossing(surface, t, [&](std::uint32_t a, std::uint32_t b, float across) {
            if (marked[a] != marked[b]) part.boundary.push_back({marked[a] ? a : b, marked[a] ? b : a, across});
        });
    }
    std::erase_if(parts, [](const SurfacePart& part) { return part.triangles.empty(); });
    return parts;
}

}  // namespace sinew
