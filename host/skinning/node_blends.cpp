#include "skinning/node_blends.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/bvh.hpp"
#include "kernels/parallel.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

/// The exact search tests at most this many triangles, and as many links, at a node.
constexpr std::size_t max_searched = 32;

/// Above a convex surface there are wedges between the triangles' prisms, so barycentric coordinates may be this far
/// below zero.
constexpr float wedge_tolerance = 0.1F;

Blend closest_blend(const SkinGraph& graph, std::span<const std::uint32_t> triangles, std::uint32_t node, Vec3 point) {
    Blend best{{node, node, node}, {1, 0, 0}};
    const Vec3 centre = graph.positions[node];
    float least = squared_length(point - centre);
    for (const std::uint32_t index : triangles.first(std::min(triangles.size(), max_searched))) {
        const Triangle& triangle = graph.triangles[index];
        const Vec3 a = graph.positions[triangle.a], b = graph.positions[triangle.b], c = graph.positions[triangle.c];
        const Vec3 barycentric = closest_barycentric(point, a, b, c);
        const float gap = squared_length(a * barycentric.x + b * barycentric.y + c * barycentric.z - point);
        if (gap >= least) continue;
        least = gap;
        best = {{triangle.a, triangle.b, triangle.c}, {barycentric.x, barycentric.y, barycentric.z}};
    }
    const std::span<const Link> links = graph.links[node];
    for (const Link link : links.first(std::min(links.size(), max_searched))) {
        const float along = segment_parameter(point, centre, graph.positions[link.node]);
        const float gap = squared_length(lerp(centre, graph.positions[link.node], along) - point);
        if (gap >= least) continue;
        least = gap;
        best = {{node, link.node, node}, {1 - along, along, 0}};
    }
    return best;
}

/// The first triangles at one node, as a structure of arrays so that a point is tested against all at once.
class NodeFan {
public:
    NodeFan(const SkinGraph& graph, std::span<const std::uint32_t> triangles, std::uint32_t node) : node_(node) {
        penalties_.fill(Box::far / 2);
        for (std::size_t k = 0; k < std::min(triangles.size(), lanes); ++k) {
            const auto [a, b, c] = graph.triangles[triangles[k]];
            next_[k] = a == node ? b : (b == node ? c : a);
            last_[k] = a ^ b ^ c ^ node ^ next_[k];
            const Vec3 u = graph.positions[next_[k]] - graph.positions[node];
            const Vec3 v = graph.positions[last_[k]] - graph.positions[node];
            const Vec3 normal = cross(u, v);
            const float squared = squared_length(normal);
            if (!(squared > 1e-4F * squared_length(u) * squared_length(v))) continue;
            to_next_.set(k, cross(v, normal) / squared);
            to_last_.set(k, cross(normal, u) / squared);
            to_height_.set(k, normal / (std::sqrt(squared) * std::sqrt(std::sqrt(squared))));
            penalties_[k] = 0;
        }
    }

    /// Whether a point, relative to the node, projects onto one of the triangles.
    bool blend(Vec3 offset, Blend& found) const {
        std::array<float, lanes> nexts, lasts, outsides, misses;
        for (std::size_t k = 0; k < lanes; ++k) {
            const float next = to_next_.dot(k, offset), last = to_last_.dot(k, offset), own = 1 - next - last;
            const float lower = next < last ? next : last, least = lower < own ? lower : own;
            nexts[k] = next;
            lasts[k] = last;
            outsides[k] = (std::abs(least) - least) / 2 + penalties_[k];
            misses[k] = outsides[k] + wedge_tolerance * std::abs(to_height_.dot(k, offset));
        }
        std::size_t best = 0;
        for (std::size_t k = 1; k < lanes; ++k) best = misses[k] < misses[best] ? k : best;
        if (!(outsides[best] <= wedge_tolerance)) return false;
        const float next = std::max(nexts[best], 0.0F), last = std::max(lasts[best], 0.0F);
        const float own = std::max(1 - nexts[best] - lasts[best], 0.0F), scale = 1 / (own + next + last);
        found = {{node_, next_[best], last_[best]}, {own * scale, next * scale, last * scale}};
        return true;
    }

private:
    static constexpr std::size_t lanes = 8;
    struct Vectors {
        std::array<float, lanes> x{}, y{}, z{};

        void set(std::size_t k, Vec3 v) {
            x[k] = v.x;
            y[k] = v.y;
            z[k] = v.z;
        }
        [[nodiscard]] float dot(std::size_t k, Vec3 v) const { return x[k] * v.x + y[k] * v.y + z[k] * v.z; }
    };

    std::uint32_t node_;
    std::array<std::uint32_t, lanes> next_{}, last_{};
    Vectors to_next_, to_last_;  ///< The dual basis of the two edges from the node.
    Vectors to_height_;          ///< The normal, over the triangle's size.
    std::array<float, lanes> penalties_{};
};

}  // namespace

std::vector<Blend> node_blends(const SkinGraph& graph, std::span<const Vec3> points,
                               std::span<const std::uint32_t> node_of) {
    std::vector<Blend> blends(points.size());
    for (std::uint32_t node = 0; node < graph.size(); ++node)
        blends[graph.points[node]] = {{node, node, node}, {1, 0, 0}};
    if (graph.size() == points.size()) return blends;
    const VertexTriangles fans = vertex_triangles(graph.size(), graph.triangles);
    const Csr<std::uint32_t> members = indices_by_label(node_of, graph.size());
    parallel_each(graph.size(), 256, [&](std::size_t index) {
        const auto node = static_cast<std::uint32_t>(index);
        const NodeFan fan(graph, fans[node], node);
        for (const std::uint32_t point : members[node]) {
            if (point == graph.points[node] || fan.blend(points[point] - graph.positions[node], blends[point]))
                continue;
            blends[point] = closest_blend(graph, fans[node], node, points[point]);
        }
    });
    return blends;
}

}  // namespace sinew
