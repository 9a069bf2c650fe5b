#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/coarsen/facets.hpp"
#include "kernels/corner_batch.hpp"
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

/// Where each point is a node.
void add_facets(const SurfaceView& surface, std::size_t begin, std::size_t end, std::span<const std::int8_t> signs,
                GraphPart& part) {
    const std::span<const Vec3> points = surface.points;
    for (std::size_t index = begin; index < end; ++index) {
        const Triangle& t = surface.triangles[index];
        const CotangentFacet facet(points[t.a], points[t.b], points[t.c]);
#pragma GCC unroll 3
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t from = corner_of(t, corner), to = corner_of(t, corner + 1);
            part.add(from, facet.corner_terms(corner, signs[index]));
            if (from != to) part.links.add(from, to, facet.side_from(corner).conductance(points[to] - points[from]));
        }
        if (has_three_corners(t)) part.triangles.push_back(wound_outward(t, signs[index]));
    }
}

/// Triangles that join clusters, and the nodes of their corners. They wait here until there is a whole batch.
struct Crossings {
    std::array<Triangle, 2 * batch_size> fine, coarse;
    std::array<std::int8_t, 2 * batch_size> signs;
    std::size_t count = 0;

    /// Without a branch, since it cannot be predicted whether they are `wanted`.
    void offer(bool wanted, Triangle points, Triangle nodes, std::int8_t sign) {
        fine[count] = points;
        coarse[count] = nodes;
        signs[count] = sign;
        count += wanted ? 1 : 0;
    }
};

/// Links the first batch of the crossings, and takes it off them.
void add_links(const Vec3* points, const Vec3* positions, Crossings& crossings, GraphPart& part) {
    const std::size_t count = std::min(batch_size, crossings.count);
    const CornerBatch fine(points, std::span(crossings.fine).first(count));
    const CornerBatch seeds(positions, std::span(crossings.coarse).first(count));
    Batch<float> ab, bc, ca;
    for (std::size_t k = 0; k < count; ++k) {
        const CotangentFacet facet(fine.a[k], fine.b[k], fine.c[k]);
        ab[k] = facet.side_from(0).conductance_units(seeds.b[k] - seeds.a[k]);
        bc[k] = facet.side_from(1).conductance_units(seeds.c[k] - seeds.b[k]);
        ca[k] = facet.side_from(2).conductance_units(seeds.a[k] - seeds.c[k]);
    }
    // Most join only two nodes. The side within one of them conducts nothing.
    Batch<std::uint8_t> of_two, of_three;
    std::size_t twos = 0, threes = 0;
    for (std::size_t k = 0; k < count; ++k) {
        const auto [a, b, c] = crossings.coarse[k];
        of_two[twos] = of_three[threes] = static_cast<std::uint8_t>(k);
        threes += static_cast<std::size_t>(std::min({a ^ b, b ^ c, c ^ a}) != 0);
        twos = k + 1 - threes;
    }
    for (const std::uint8_t k : std::span(of_two).first(twos)) {
        const HashKey nodes = sorted_corners(crossings.coarse[k]);
        part.links.add(nodes.a, nodes.c, truncated(ab[k]) + truncated(bc[k]) + truncated(ca[k]));
    }
    for (const std::uint8_t k : std::span(of_three).first(threes)) {
        const Triangle nodes = crossings.coarse[k];
        part.links.add(nodes.a, nodes.b, truncated(ab[k]));
        part.links.add(nodes.b, nodes.c, truncated(bc[k]));
        part.links.add(nodes.c, nodes.a, truncated(ca[k]));
        part.triangles.push_back(wound_outward(nodes, crossings.signs[k]));
    }
    crossings.count -= count;
    std::copy_n(crossings.fine.begin() + count, crossings.count, crossings.fine.begin());
    std::copy_n(crossings.coarse.begin() + count, crossings.count, crossings.coarse.begin());
    std::copy_n(crossings.signs.begin() + count, crossings.count, crossings.signs.begin());
}

void add_to_clusters(const SurfaceView& surface, std::size_t begin, std::size_t end, std::span<const std::int8_t> signs,
                     std::span<const std::uint32_t> node_of, std::span<const Vec3> positions, GraphPart& part) {
    const Vec3* const points = surface.points.data();
    Crossings crossings;
    each_corner_batch(points, surface.triangles, begin, end, [&](std::size_t first, const CornerBatch& corners) {
        Batch<float> areas, turns;
        VectorBatch normals;
        std::copy_n(&signs[first], corners.size, turns.begin());
        for (std::size_t k = 0; k < corners.size; ++k) {
            const auto [area, normal] = ClusterShare::of(corners.a[k], corners.b[k], corners.c[k], turns[k]);
            areas[k] = in_fixed_units<node_bits>(area);
            normals.x[k] = in_fixed_units<node_bits>(normal.x);
            normals.y[k] = in_fixed_units<node_bits>(normal.y);
            normals.z[k] = in_fixed_units<node_bits>(normal.z);
        }
        NodeSums* const sums = part.nodes.data();
        for (std::size_t k = 0; k < corners.size; ++k) {
            const Triangle t = surface.triangles[first + k], nodes{node_of[t.a], node_of[t.b], node_of[t.c]};
            const NodeSums terms{
                {truncated(areas[k]), truncated(normals.x[k]), truncated(normals.y[k]), truncated(normals.z[k])}};
            for (const std::uint32_t node : {nodes.a, nodes.b, nodes.c}) sums[node] = sums[node] + terms;
            crossings.offer(((nodes.a ^ nodes.b) | (nodes.b ^ nodes.c)) != 0, t, nodes, signs[first + k]);
        }
        if (crossings.count >= batch_size) add_links(points, positions.data(), crossings, part);
    });
    add_links(points, positions.data(), crossings, part);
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
        GraphPart& part = parts[begin / grain];
        if (positions.size() == surface.points.size()) return add_facets(surface, begin, end, signs, part);
        add_to_clusters(surface, begin, end, signs, node_of, positions, part);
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
        parallel_each(node_of.size(), 16384, [&](std::size_t point) { node_of[point] = numbers[node_of[point]]; });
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
