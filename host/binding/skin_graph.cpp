#include "skin_graph.hpp"

#include <algorithm>
#include <cmath>

#include "clusters.hpp"
#include "outward.hpp"
#include "parallel.hpp"
#include "triangle_tree.hpp"

namespace sinew {
namespace {

/// A sliver counts as at least this high, over its longest side, which bounds its cotangents.
constexpr float least_height = 1e-3F;

/// The area of a point in no triangle, in squared body lengths. It only has to keep the system regular.
constexpr float least_area = 1e-12F;

/// Clusters that touch conduct at least this well, however their seeds lie. A regular mesh has 0.58.
constexpr float least_coarse_conductance = 0.02F;

/// A point is blended from at most this many of the triangles, and as many of the links, at its node.
constexpr std::size_t most_candidates = 32;

/// Sums the area, normal and links of one node over the triangles at its points.
///
/// A fine edge e of cotangent weight w carries the flux w (g · e) of a gradient g. Two clusters whose seeds lie d apart
/// see that gradient as the difference g · d, so for g along d the edge adds w (e · d) / |d|² to their link. This is
/// the cotangent weight itself when each point is a cluster, and stays right when a finger shrinks to a chain of them.
void gather_node(const Surface& surface, const Fans& fans, std::span<const std::int8_t> signs, const Clusters& clusters,
                 std::span<const std::uint32_t> members, std::uint32_t node, SkinGraph& graph,
                 std::vector<Link>& links) {
    const auto add_flux = [&](std::uint32_t end, Vec3 edge, float weight) {
        const std::uint32_t other = clusters.cluster_of[end];
        if (other <= node) return;
        const Vec3 span = graph.positions[other] - graph.positions[node];
        const float flux = weight * dot(edge, span) / std::max(squared_length(span), 1e-20F);
        if (!links.empty() && links.back().node == other) {
            links.back().conductance += flux;
        } else {
            links.push_back({other, flux});
        }
    };
    Vec3 normal;
    float area = 0;
    for (const std::uint32_t point : members) {
        for (const std::uint32_t index : fans[point]) {
            const Triangle& triangle = surface.triangles[index];
            const std::uint32_t next =
                triangle.a == point ? triangle.b : (triangle.b == point ? triangle.c : triangle.a);
            const std::uint32_t last = triangle.a ^ triangle.b ^ triangle.c ^ point ^ next;
            const Vec3 u = surface.points[next] - surface.points[point],
                       v = surface.points[last] - surface.points[point];
            const Vec3 across = cross(u, v);
            const float uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), size = length(across);
            const float twice_area = std::max({size, least_height * std::max({uu, vv, uu + vv - 2 * uv}), 1e-30F});
            const float on_u = (vv - uv) / (2 * twice_area), on_v = (uu - uv) / (2 * twice_area);
            add_flux(next, u, on_u);
            add_flux(last, v, on_v);

            // The mixed Voronoi area of Meyer and others, 2003, and a normal weighted by roughly the corner's angle.
            area += uv < 0 ? size / 4 : (on_u < 0 || on_v < 0 ? size / 8 : (on_u * uu + on_v * vv) / 4);
            const float angle = std::sqrt(std::max(0.0F, 1 - uv / std::max(std::sqrt(uu * vv), 1e-30F)));
            normal += across * (static_cast<float>(signs[index]) * angle / twice_area);
        }
    }
    graph.normals[node] = normalized(normal);
    graph.areas[node] = std::max(area, least_area);
}

void merge_repeats(std::vector<Link>& links) {
    std::ranges::sort(links);
    std::size_t kept = 0;
    for (const Link link : links) {
        if (kept > 0 && links[kept - 1].node == link.node) {
            links[kept - 1].conductance += link.conductance;
        } else {
            links[kept++] = link;
        }
    }
    links.resize(kept);
}

Blend blend_of(const SkinGraph& graph, std::span<const std::uint32_t> triangles, std::uint32_t node, Vec3 point) {
    Blend best{{node, node, node}, {1, 0, 0}};
    const Vec3 centre = graph.positions[node];
    float least = squared_length(point - centre);
    if (least == 0) return best;
    for (const std::uint32_t index : triangles.first(std::min(triangles.size(), most_candidates))) {
        const Triangle& triangle = graph.triangles[index];
        const Vec3 a = graph.positions[triangle.a], b = graph.positions[triangle.b], c = graph.positions[triangle.c];
        const Vec3 shares = nearest_shares(point, a, b, c);
        const float gap = squared_length(a * shares.x + b * shares.y + c * shares.z - point);
        if (gap >= least) continue;
        least = gap;
        best = {{triangle.a, triangle.b, triangle.c}, {shares.x, shares.y, shares.z}};
        if (std::min({shares.x, shares.y, shares.z}) > 0) return best;
    }
    const std::span<const Link> links = graph.links[node];
    for (const Link link : links.first(std::min(links.size(), most_candidates))) {
        const float along = segment_parameter(point, centre, graph.positions[link.node]);
        const float gap = squared_length(lerp(centre, graph.positions[link.node], along) - point);
        if (gap >= least) continue;
        least = gap;
        best = {{node, link.node, node}, {1 - along, along, 0}};
    }
    return best;
}

void add_blends(const Surface& surface, std::span<const std::int8_t> signs, const Clusters& clusters,
                SkinGraph& graph) {
    for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
        const Triangle& fine = surface.triangles[index];
        const std::uint32_t a = clusters.cluster_of[fine.a], b = clusters.cluster_of[fine.b],
                            c = clusters.cluster_of[fine.c];
        if (a != b && b != c && c != a)
            graph.triangles.push_back(signs[index] > 0 ? Triangle{a, b, c} : Triangle{a, c, b});
    }
    const Fans fans = make_fans(graph.size(), graph.triangles);
    graph.blends.resize(surface.points.size());
    parallel_each(surface.points.size(), 4096, [&](std::size_t point) {
        const std::uint32_t node = clusters.cluster_of[point];
        graph.blends[point] = blend_of(graph, fans[node], node, surface.points[point]);
    });
}

}  // namespace

SkinGraph make_skin_graph(const Surface& surface, const Volume& volume, std::span<const Bone> bones,
                          std::size_t wanted) {
    const Fans fans = make_fans(surface.points.size(), surface.triangles);
    std::vector<std::int8_t> signs;
    Clusters clusters;
    parallel_both([&] { signs = outward_signs(surface, fans, volume); },
                  [&] { clusters = cluster_points(surface, fans, bones, wanted); });
    const std::size_t count = clusters.seeds.size();
    const Lists<std::uint32_t> members(count, [&](const auto& add) {
        for (std::uint32_t point = 0; point < surface.points.size(); ++point) add(clusters.cluster_of[point], point);
    });

    SkinGraph graph{clusters.seeds};
    for (const std::uint32_t seed : clusters.seeds) {
        graph.positions.push_back(surface.points[seed]);
        graph.shells.push_back(surface.shell_of[seed]);
    }
    graph.normals.resize(count);
    graph.areas.resize(count);
    graph.voxels.resize(count);
    std::vector<std::vector<Link>> upward(count);
    parallel_ranges(count, 256, [&](std::size_t begin, std::size_t end) {
        std::vector<Link> links;
        for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
            links.clear();
            gather_node(surface, fans, signs, clusters, members[node], node, graph, links);
            merge_repeats(links);
            // Only a whole mesh's cotangent weights are sure to stay positive definite with some of them negative.
            if (count < surface.points.size()) {
                for (Link& link : links) link.conductance = std::max(link.conductance, least_coarse_conductance);
            }
            upward[node] = links;
            graph.voxels[node] = volume.nearest_voxel(graph.positions[node]);
        }
    });
    graph.links = Lists<Link>(count, [&](const auto& add) {
        for (std::uint32_t node = 0; node < count; ++node) {
            for (const Link link : upward[node]) {
                add(node, link);
                add(link.node, Link{node, link.conductance});
            }
        }
    });
    add_blends(surface, signs, clusters, graph);
    return graph;
}

Lists<std::uint32_t> nodes_by_shell(const SkinGraph& graph, std::size_t shell_count) {
    return {shell_count, [&](const auto& add) {
                for (std::uint32_t node = 0; node < graph.size(); ++node) add(graph.shells[node], node);
            }};
}

}  // namespace sinew
