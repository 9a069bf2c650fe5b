#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/coarsen/facets.hpp"
#include "kernels/corner_prefetch.hpp"
#include "kernels/cpu_surface.hpp"
#include "kernels/csr.hpp"
#include "kernels/parallel.hpp"
#include "kernels/winding/orientation.hpp"

namespace sinew::cpu {
namespace {

/// Sums over the fine edges between each two nodes, in a hash table.
class LinkSums {
public:
    struct Slot {
        std::uint32_t low = 0, high = 0;  ///< `high` is 0 only in an empty slot.
        Fixed sum = 0;
    };

    explicit LinkSums(std::size_t node_count) : slots_(std::bit_ceil(6 * node_count + 2)) {}

    void add(std::uint32_t from, std::uint32_t to, Fixed conductance) {
        const HashKey ends = sorted_ends(from, to);
        for (std::size_t at = ends.hash() >> 32;; ++at) {
            Slot& slot = slots_[at & (slots_.size() - 1)];
            if (slot.low == ends.a && slot.high == ends.b) {
                slot.sum += conductance;
                return;
            }
            if (slot.high != 0) continue;
            slot = {ends.a, ends.b, conductance};
            if (3 * ++used_ > 2 * slots_.size()) grow();
            return;
        }
    }

    [[nodiscard]] std::vector<Slot> pairs() const {
        std::vector<Slot> found(used_ + 1);
        std::size_t count = 0;
        for (const Slot& slot : slots_) {
            found[count] = slot;
            count += slot.high != 0 ? 1 : 0;
        }
        found.pop_back();
        return found;
    }

private:
    void grow() {
        const std::vector<Slot> old = pairs();
        slots_.assign(2 * slots_.size(), {});
        used_ = 0;
        for (const Slot& slot : old) add(slot.low, slot.high, slot.sum);
    }

    std::vector<Slot> slots_;
    std::size_t used_ = 0;
};

/// What some consecutive triangles add to a graph.
struct GraphPart {
    std::vector<NodeSums> nodes;
    LinkSums links;
    std::vector<Triangle> triangles;

    explicit GraphPart(std::size_t node_count) : nodes(node_count), links(node_count) {}

    void add(std::uint32_t node, const NodeSums& terms) { nodes[node] = nodes[node] + terms; }
};

void add_triangles(const SurfaceView& surface, std::size_t begin, std::size_t end, std::span<const std::int8_t> signs,
                   std::span<const std::uint32_t> node_of, std::span<const Vec3> positions, GraphPart& part) {
    const bool clustered = positions.size() < surface.points.size();
    for (std::size_t index = begin; index < end; ++index) {
        const Triangle& t = surface.triangles[index];
        prefetch_corners(node_of.data(), surface.triangles, t);
        prefetch_corners(surface.points.data(), surface.triangles, t);
        const Triangle nodes{node_of[t.a], node_of[t.b], node_of[t.c]};
        const Vec3 a = surface.points[t.a], b = surface.points[t.b], c = surface.points[t.c];
        const auto sign = static_cast<float>(signs[index]);
        if (clustered) {
            const NodeSums terms = cluster_terms(a, b, c, sign);
            for (const std::uint32_t node : {nodes.a, nodes.b, nodes.c}) part.add(node, terms);
            if (((nodes.a ^ nodes.b) | (nodes.b ^ nodes.c)) == 0) continue;
        }
        const CotangentFacet facet(a, b, c);
#pragma GCC unroll 3
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t from = corner_of(nodes, corner), to = corner_of(nodes, corner + 1);
            if (!clustered) part.add(from, facet.corner_terms(corner, sign));
            if (from != to)
                part.links.add(from, to, facet.side_from(corner).conductance(positions[to] - positions[from]));
        }
        if (has_three_corners(nodes)) part.triangles.push_back(wound_outward(nodes, signs[index]));
    }
}

/// The sums are exact, so the triangles may be shared out by the number of threads.
GraphPart sum_triangles(const SurfaceView& surface, std::span<const std::int8_t> signs,
                        std::span<const std::uint32_t> node_of, std::span<const Vec3> positions) {
    constexpr std::size_t least_share = 4;  // Triangles for each node: fewer would not repay adding up the parts.
    const std::size_t count = surface.triangles.size();
    const std::size_t grain = std::max(count / thread_count(), least_share * positions.size()) + 1;
    std::vector<GraphPart> parts;
    while (parts.size() <= count / grain) parts.emplace_back(positions.size());
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
        add_triangles(surface, begin, end, signs, node_of, positions, parts[begin / grain]);
    });
    GraphPart& whole = parts[0];
    for (const GraphPart& part : std::span(parts).subspan(1)) {
        for (std::uint32_t node = 0; node < positions.size(); ++node) whole.add(node, part.nodes[node]);
        for (const auto& [low, high, sum] : part.links.pairs()) whole.links.add(low, high, sum);
        whole.triangles.insert(whole.triangles.end(), part.triangles.begin(), part.triangles.end());
    }
    return std::move(whole);
}

void list_links(const LinkSums& sums, bool clustered, CoarseGraph& graph) {
    const std::vector<LinkSums::Slot> pairs = sums.pairs();
    const Csr<Link> unsorted(graph.points.size(), [&](const auto& add) {
        for (const auto& [low, high, sum] : pairs) {
            add(low, Link{high, link_conductance(sum, clustered)});
            add(high, Link{low, link_conductance(sum, clustered)});
        }
    });
    graph.link_starts.assign(1, 0);
    for (std::size_t node = 0; node < unsorted.size(); ++node) {
        graph.link_starts.push_back(graph.link_starts.back() + static_cast<std::uint32_t>(unsorted[node].size()));
    }
    // The matrix is its own transpose, and transposing it sorts its rows.
    graph.links.resize(unsorted.items().size());
    std::vector<std::uint32_t> next = graph.link_starts;
    for (std::uint32_t node = 0; node < unsorted.size(); ++node) {
        for (const Link& link : unsorted[node]) graph.links[next[link.node]++] = {node, link.conductance};
    }
}

}  // namespace

CoarseGraph coarsen(const SurfaceView& surface, const Voxels& solid, std::span<const std::uint32_t> squared_depths,
                    const CoarseningQuery& query) {
    CoarseGraph graph;
    std::vector<std::uint32_t> node_of;
    std::vector<std::int8_t> signs;
    parallel_both([&] { node_of = cluster_seeds(surface, query); },
                  [&] {
                      signs = outward_signs(surface, query.shell_sizes, {solid.view(), squared_depths.data()});
                      if (query.mirrored) graph.mirrors = mirror_points(surface, query.shell_sizes);
                  });
    std::vector<Vec3> positions;
    {
        const auto numbers = std::make_unique_for_overwrite<std::uint32_t[]>(node_of.size());
        for (std::uint32_t point = 0; point < node_of.size(); ++point) {
            if (node_of[point] != point) continue;
            numbers[point] = static_cast<std::uint32_t>(graph.points.size());
            graph.points.push_back(point);
            positions.push_back(surface.points[point]);
        }
        for (std::uint32_t& node : node_of) node = numbers[node];
    }

    GraphPart sums = sum_triangles(surface, signs, node_of, positions);
    for (const NodeSums& node : sums.nodes) {
        graph.areas.push_back(node_area(node));
        graph.normals.push_back(node_normal(node));
    }
    list_links(sums.links, positions.size() < surface.points.size(), graph);
    graph.triangles = std::move(sums.triangles);
    graph.blends = node_blends(graph, surface.points, node_of);
    return graph;
}

}  // namespace sinew::cpu
