#include "skinning/skin_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "kernels/corner_prefetch.hpp"
#include "kernels/parallel.hpp"
#include "skinning/clusters.hpp"
#include "skinning/node_blends.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

/// A triangle's height over its longest side is clamped to this, which bounds its cotangents.
constexpr float min_relative_height = 1e-3F;

/// The area of a point in no triangle, in squared body lengths. It only has to keep the system regular.
constexpr float min_node_area = 1e-12F;

/// The lower bound on the conductance between adjacent clusters. A regular mesh has 0.58.
constexpr float min_coarse_conductance = 0.02F;

/// A triangle's sides and their cotangent weights. Side k runs from corner k to the next.
struct Facet {
    Facet(std::span<const Vec3> points, Triangle triangle)
        : sides{points[triangle.b] - points[triangle.a], points[triangle.c] - points[triangle.b],
                points[triangle.a] - points[triangle.c]},
          squares{squared_length(sides[0]), squared_length(sides[1]), squared_length(sides[2])},
          normal(cross(sides[0], sides[1])),
          twice_area(length(normal)),
          inverse(1 / std::max(
                          {twice_area, min_relative_height * std::max({squares[0], squares[1], squares[2]}), 1e-30F})) {
        for (int k = 0; k < 3; ++k) weights[k] = -dot(sides[(k + 1) % 3], sides[(k + 2) % 3]) * inverse / 2;
    }

    /// The mixed Voronoi area of Meyer and others, 2003.
    [[nodiscard]] float area_at(int corner) const {
        const int before = (corner + 2) % 3;
        if (weights[(corner + 1) % 3] < 0) return twice_area / 4;
        if (weights[corner] < 0 || weights[before] < 0) return twice_area / 8;
        return (weights[corner] * squares[corner] + weights[before] * squares[before]) / 4;
    }

    /// The unit normal, weighted by roughly the corner's angle.
    [[nodiscard]] Vec3 normal_at(int corner) const {
        const int before = (corner + 2) % 3;
        const float cosine =
            -dot(sides[corner], sides[before]) / std::max(std::sqrt(squares[corner] * squares[before]), 1e-30F);
        return normal * (std::sqrt(std::max(0.0F, 1 - cosine)) * inverse);
    }

    std::array<Vec3, 3> sides;
    std::array<float, 3> squares;
    Vec3 normal;
    float twice_area, inverse;
    std::array<float, 3> weights{};
};

/// Sums over the fine edges between each two nodes, in a hash table.
///
/// A fine edge e of cotangent weight w carries the flux w (g · e) of a gradient g. Two clusters whose seeds lie d apart
/// see that gradient as the difference g · d, so for g along d the edge adds w (e · d) / |d|² to their link. This is
/// the cotangent weight itself when each point is a cluster, and stays right when a finger shrinks to a chain of them.
class Fluxes {
public:
    explicit Fluxes(std::size_t node_count) : slots_(std::bit_ceil(8 * node_count)) {}

    /// `flux` is w e, for an edge from `from` to `to`.
    void add(std::uint32_t from, std::uint32_t to, Vec3 flux) {
        Slot& slot = find(std::min(from, to), std::max(from, to));
        slot.flux += flux * (from < to ? 1.0F : -1.0F);
        if (2 * used_ > slots_.size()) grow();
    }

    [[nodiscard]] Csr<Link> links(std::span<const Vec3> positions, float min_conductance) const {
        std::vector<Slot> pairs;
        std::ranges::copy_if(slots_, std::back_inserter(pairs), [](const Slot& slot) { return slot.high != 0; });
        Csr<Link> links(positions.size(), [&](const auto& add_link) {
            for (const auto& [low, high, flux] : pairs) {
                const Vec3 span = positions[high] - positions[low];
                const float conductance =
                    std::max(dot(flux, span) / std::max(squared_length(span), 1e-20F), min_conductance);
                add_link(low, Link{high, conductance});
                add_link(high, Link{low, conductance});
            }
        });
        parallel_each(links.size(), 1024, [&](std::size_t node) { std::ranges::sort(links[node], {}, &Link::node); });
        return links;
    }

private:
    struct Slot {
        std::uint32_t low = 0, high = 0;  ///< `high` is 0 only in an empty slot.
        Vec3 flux;
    };

    Slot& find(std::uint32_t low, std::uint32_t high) {
        for (std::size_t at = (low * 0x9E3779B97F4A7C15U + high * 0xC2B2AE3D27D4EB4FU) >> 32;; ++at) {
            Slot& slot = slots_[at & (slots_.size() - 1)];
            if (slot.low == low && slot.high == high) return slot;
            if (slot.high != 0) continue;
            ++used_;
            return slot = {low, high};
        }
    }

    void grow() {
        const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
        used_ = 0;
        for (const Slot& slot : old) {
            if (slot.high != 0) find(slot.low, slot.high).flux = slot.flux;
        }
    }

    std::vector<Slot> slots_;
    std::size_t used_ = 0;
};

Csr<Link> gather_links(const Surface& surface, const Clusters& clusters, std::span<const Vec3> positions) {
    Fluxes fluxes(positions.size());
    const std::vector<std::uint32_t>& node_of = clusters.cluster_of;
    for (const Triangle& triangle : surface.triangles) {
        prefetch_corners(node_of.data(), surface.triangles, triangle);
        const std::array nodes{node_of[triangle.a], node_of[triangle.b], node_of[triangle.c]};
        if (((nodes[0] ^ nodes[1]) | (nodes[1] ^ nodes[2])) == 0) continue;
        const Facet facet(surface.points, triangle);
        for (int k = 0; k < 3; ++k) {
            if (nodes[k] != nodes[(k + 1) % 3])
                fluxes.add(nodes[k], nodes[(k + 1) % 3], facet.sides[k] * facet.weights[k]);
        }
    }
    // Negative cotangent weights are only guaranteed to be positive definite at full resolution.
    return fluxes.links(positions, positions.size() < surface.points.size() ? min_coarse_conductance : -Box::far);
}

/// Fills in the areas, normals and triangles.
void gather_geometry(const Surface& surface, const Clusters& clusters, std::span<const std::int8_t> signs,
                     SkinGraph& graph) {
    const bool full_resolution = graph.size() == surface.points.size();
    graph.normals.resize(graph.size());
    graph.areas.resize(graph.size());
    const std::vector<std::uint32_t>& node_of = clusters.cluster_of;
    for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
        const Triangle& triangle = surface.triangles[index];
        prefetch_corners(node_of.data(), surface.triangles, triangle);
        prefetch_corners(surface.points.data(), surface.triangles, triangle);
        const std::uint32_t a = node_of[triangle.a], b = node_of[triangle.b], c = node_of[triangle.c];
        const auto sign = static_cast<float>(signs[index]);
        if (std::min({a ^ b, b ^ c, c ^ a}) != 0)
            graph.triangles.push_back(sign > 0 ? Triangle{a, b, c} : Triangle{a, c, b});
        if (full_resolution) {
            const Facet facet(surface.points, triangle);
            for (int corner = 0; const std::uint32_t node : {a, b, c}) {
                graph.areas[node] += facet.area_at(corner);
                graph.normals[node] += facet.normal_at(corner++) * sign;
            }
            continue;
        }
        const Vec3 normal = area_normal(surface.points, triangle) * sign;
        const float third = length(normal) / 6;
        for (const std::uint32_t node : {a, b, c}) {
            graph.areas[node] += third;
            graph.normals[node] += normal;
        }
    }
    for (float& area : graph.areas) area = std::max(area, min_node_area);
    for (std::size_t node = 0; node < graph.size(); ++node)
        graph.normals[node] = normalized(graph.normals[node] / graph.areas[node]);
}

}  // namespace

SkinGraph make_skin_graph(const Surface& surface, const Volume& volume, std::span<const Bone> bones,
                          std::size_t wanted) {
    std::vector<std::int8_t> signs;
    Clusters clusters;
    parallel_both([&] { clusters = cluster_points(surface, bones, wanted); },
                  [&] { signs = outward_signs(surface, volume); });
    SkinGraph graph{clusters.seeds};
    for (const std::uint32_t seed : clusters.seeds) {
        graph.positions.push_back(surface.points[seed]);
        graph.shells.push_back(surface.shell_of[seed]);
    }
    graph.voxels.resize(graph.size());
    parallel_both([&] { graph.links = gather_links(surface, clusters, graph.positions); },
                  [&] {
                      gather_geometry(surface, clusters, signs, graph);
                      parallel_each(graph.size(), 512, [&](std::size_t node) {
                          graph.voxels[node] = volume.nearest_voxel(graph.positions[node]);
                      });
                  });
    graph.blends = node_blends(graph, surface.points, clusters.cluster_of);
    return graph;
}

}  // namespace sinew
