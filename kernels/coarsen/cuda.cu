// The host does not learn the graph's size until the end, so arrays over nodes and links have room for a graph of
// every point.
#include "kernels/coarsen/blends.hpp"
#include "kernels/coarsen/facets.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"

namespace sinew::gpu {
namespace {

struct GraphCounts {
    std::uint32_t nodes, triangles;
};

struct GraphJob {
    const Vec3* points;
    const Triangle* fine_triangles;
    const std::int8_t* signs;
    const std::uint32_t* seeds;
    std::uint32_t point_count;
    std::uint32_t* numbers;  ///< At each seed, its node.
    Vec3* positions;
    NodeSums* node_sums;
    FirstItems pairs;  ///< Of the half-edges between each two nodes.
    Fixed* link_sums;  ///< At the first of them.
    DeviceRows<std::uint32_t> neighbours, fans;
    std::uint32_t *sorted_fans, *node_points;
    Vec3* normals;
    float* areas;
    Link* links;
    Triangle* triangles;
    Blend* blends;
    GraphCounts* counts;

    __device__ bool is_clustered() const { return counts->nodes < point_count; }
    __device__ Triangle nodes_of(std::uint32_t index) const {
        const Triangle t = fine_triangles[index];
        return {numbers[seeds[t.a]], numbers[seeds[t.b]], numbers[seeds[t.c]]};
    }
    __device__ auto ends() const {
        return [this](std::uint32_t edge) {
            const Triangle nodes = nodes_of(edge / 3);
            return sorted_ends(corner_of(nodes, edge), corner_of(nodes, edge + 1));
        };
    }

    /// Calls `visit(node, other)` both ways if the half-edge is the one that stands for a link.
    template <typename Visit>
    __device__ void each_link_end(std::uint32_t edge, const Visit& visit) const {
        const HashKey pair = ends()(edge);
        if (pair.a == pair.b || pairs.find(pair, ends()) != edge) return;
        visit(pair.a, pair.b);
        visit(pair.b, pair.a);
    }
};

__device__ std::uint32_t is_seed(const GraphJob& job, std::uint32_t point) {
    return job.seeds[point] == point ? 1 : 0;
}
__device__ void number_seed(const GraphJob& job, std::uint32_t point, std::uint32_t node, std::uint32_t seed) {
    if (seed == 0) return;
    job.numbers[point] = node;
    job.node_points[node] = point;
    job.positions[node] = job.points[point];
    job.node_sums[node] = {};
}

__device__ void enter_pair(const GraphJob& job, std::uint32_t edge) {
    job.link_sums[edge] = 0;
    if (const HashKey pair = job.ends()(edge); pair.a != pair.b) job.pairs.enter(edge, job.ends());
}

__device__ void add_triangle(const GraphJob& job, std::uint32_t index) {
    const Triangle t = job.fine_triangles[index], nodes = job.nodes_of(index);
    const Vec3 a = job.points[t.a], b = job.points[t.b], c = job.points[t.c];
    const auto sign = static_cast<float>(job.signs[index]);
    const CotangentFacet facet(a, b, c);
    SINEW_UNROLL
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t from = corner_of(nodes, corner), to = corner_of(nodes, corner + 1);
        const NodeSums sums = job.is_clustered() ? cluster_terms(a, b, c, sign) : facet.corner_terms(corner, sign);
        SINEW_UNROLL
        for (int k = 0; k < 4; ++k) atomicAdd(&job.node_sums[from].terms[k], sums.terms[k]);
        if (has_three_corners(nodes)) job.fans.count(from);
        if (from == to) continue;
        const std::uint32_t first = job.pairs.find(sorted_ends(from, to), job.ends());
        atomicAdd(job.link_sums + first, facet.side_from(corner).conductance(job.positions[to] - job.positions[from]));
        if (first != 3 * index + corner) continue;
        job.neighbours.count(from);
        job.neighbours.count(to);
    }
}

__device__ std::uint32_t joins_three_nodes(const GraphJob& job, std::uint32_t index) {
    return has_three_corners(job.nodes_of(index)) ? 1 : 0;
}
__device__ void keep_coarse_triangle(const GraphJob& job, std::uint32_t index, std::uint32_t place,
                                     std::uint32_t kept) {
    if (kept != 0) job.triangles[place] = wound_outward(job.nodes_of(index), job.signs[index]);
}

/// An item is a half-edge of the fine mesh, and also a corner of the coarse one.
__device__ void list_stars(const GraphJob& job, std::uint32_t item) {
    job.each_link_end(item, [&](std::uint32_t node, std::uint32_t other) { job.neighbours.add(node, other); });
    if (item / 3 < job.counts->triangles) job.fans.add(corner_of(job.triangles[item / 3], item), item / 3);
}

__device__ void sort_stars(const GraphJob& job, std::uint32_t item) {
    job.each_link_end(item, [&](std::uint32_t node, std::uint32_t other) {
        job.links[job.neighbours.sorted_place(node, other)] = {
            other, link_conductance(job.link_sums[item], job.is_clustered())};
    });
    if (item / 3 >= job.counts->triangles) return;
    job.sorted_fans[job.fans.sorted_place(corner_of(job.triangles[item / 3], item), item / 3)] = item / 3;
}

__device__ void finish_point(const GraphJob& job, std::uint32_t point) {
    const std::uint32_t node = job.numbers[job.seeds[point]];
    if (job.seeds[point] == point) {
        job.areas[node] = node_area(job.node_sums[node]);
        job.normals[node] = node_normal(job.node_sums[node]);
        job.blends[point] = {{node, node, node}, {1, 0, 0}};
        return;
    }
    const std::uint32_t *fan = job.fans.starts + node, *links = job.neighbours.starts + node;
    const NodeStar star{node,
                        job.positions,
                        job.triangles,
                        job.sorted_fans + fan[0],
                        fan[1] - fan[0],
                        job.links + links[0],
                        links[1] - links[0]};
    FanBlade best;
    Fixed least = ~Fixed{0};
    for (std::uint32_t k = 0; k < star.fan_count && k < fan_size; ++k) {
        const FanBlade blade = FanBlade::of(star, k);
        const Fixed key = nearness_key(blade.project(job.points[point] - job.positions[node]).miss, k);
        if (key >= least) continue;
        least = key;
        best = blade;
    }
    job.blends[point] = blend_of(star, best, job.points[point]);
}

/// Where the graph stays for later calls, in arrays of its own size.
struct KeptGraph {
    Vec3 *positions, *normals;
    float* areas;
    std::uint32_t* link_starts;
    Link* links;
    Triangle* triangles;
};

__device__ void keep_graph(std::size_t count, const GraphJob& job, const KeptGraph& kept) {
    const std::uint32_t nodes = job.counts->nodes;
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        if (k < job.counts->triangles) kept.triangles[k] = job.triangles[k];
        if (k < job.neighbours.starts[nodes]) kept.links[k] = job.links[k];
        if (k <= nodes) kept.link_starts[k] = job.neighbours.starts[k];
        if (k >= nodes) continue;
        kept.positions[k] = job.positions[k];
        kept.normals[k] = job.normals[k];
        kept.areas[k] = job.areas[k];
    }
}

}  // namespace

CoarseGraph coarsen(Session& session, const DeviceMesh& mesh, const DeviceSolid& solid, const CoarseningQuery& query) {
    const std::size_t points = mesh.points.size(), triangles = mesh.triangles.size(), edges = 3 * triangles;
    auto upsampling = std::make_unique<DeviceUpsampling>(session, points, query.mirrored);
    const DeviceArray<std::uint32_t> shell_sizes(session, query.shell_sizes);
    const DeviceArray<std::int8_t> signs = outward_signs(session, mesh, solid, shell_sizes.data());
    const DeviceArray<std::uint32_t> seeds = cluster_seeds(session, mesh, query);
    const DeviceArray<std::uint32_t> mirrors = query.mirrored
                                                   ? mirror_points(session, mesh, shell_sizes.data(), *upsampling)
                                                   : DeviceArray<std::uint32_t>(session, 0);
    const DeviceArray<std::uint32_t> node_points(session, points), link_starts(session, points + 1);
    const DeviceArray<Vec3> normals(session, points);
    const DeviceArray<float> areas(session, points);
    const DeviceArray<Link> links(session, 2 * edges);
    const DeviceArray<Triangle> coarse_triangles(session, triangles);
    const DeviceArray<GraphCounts> counts(session, 1);
    Scratch scratch(session);
    const GraphJob job{
        mesh.points.data(),
        mesh.triangles.data(),
        signs.data(),
        seeds.data(),
        static_cast<std::uint32_t>(points),
        scratch.unwritten<std::uint32_t>(points),
        scratch.unwritten<Vec3>(points),
        scratch.unwritten<NodeSums>(points),
        FirstItems::empty(scratch, edges),
        scratch.unwritten<Fixed>(edges),
        {scratch.filled<std::uint32_t>(points), link_starts.data(), scratch.unwritten<std::uint32_t>(2 * edges)},
        DeviceRows<std::uint32_t>::empty(scratch, points, edges),
        scratch.unwritten<std::uint32_t>(edges),
        node_points.data(),
        normals.data(),
        areas.data(),
        links.data(),
        coarse_triangles.data(),
        upsampling->blends.data(),
        counts.data()};
    scan<is_seed, number_seed>(session, points, job, &job.counts->nodes);
    for_each<enter_pair>(session, edges, job);
    for_each<add_triangle>(session, triangles, job);
    scan<joins_three_nodes, keep_coarse_triangle>(session, triangles, job, &job.counts->triangles);
    place(session, job.neighbours, points);
    place(session, job.fans, points);
    for_each<list_stars>(session, edges, job);
    for_each<sort_stars>(session, edges, job);
    for_each<finish_point>(session, points, job);

    constexpr std::size_t usual_nodes = 10'000;
    CoarseGraph graph;
    node_points.fetch(graph.points, usual_nodes);
    normals.fetch(graph.normals, usual_nodes);
    areas.fetch(graph.areas, usual_nodes);
    link_starts.fetch(graph.link_starts, usual_nodes + 1);
    links.fetch(graph.links, 7 * usual_nodes);
    coarse_triangles.fetch(graph.triangles, 3 * usual_nodes);
    upsampling->blends.fetch(graph.blends);
    mirrors.fetch(graph.mirrors);
    const GraphCounts found = counts.download()[0];
    node_points.settle(graph.points, found.nodes);
    normals.settle(graph.normals, found.nodes);
    areas.settle(graph.areas, found.nodes);
    link_starts.settle(graph.link_starts, found.nodes + 1);
    links.settle(graph.links, graph.link_starts.back());
    coarse_triangles.settle(graph.triangles, found.triangles);
    upsampling->nodes = found.nodes;
    graph.upsampling = std::move(upsampling);
    auto kept = std::make_unique<DeviceGraph>(session, graph);
    launch_each<keep_graph>(session, std::max({graph.link_starts.size(), graph.links.size(), graph.triangles.size()}),
                            job,
                            KeptGraph{kept->points.data(), kept->normals.data(), kept->areas.data(),
                                      kept->link_starts.data(), kept->links.data(), kept->triangles.data()});
    graph.mesh = std::move(kept);
    return graph;
}

}  // namespace sinew::gpu
