#include "skinning/transfer/inpainting.hpp"

#include <algorithm>

#include "kernels/backend.hpp"
#include "kernels/csr.hpp"
#include "skinning/sparse_entries.hpp"

namespace sinew {
namespace {

/// Positive cotangents keep the weights in [0, 1], and every component connected.
constexpr float min_cotangent = 1e-3F, max_cotangent = 1e3F;
constexpr double min_point_area = 1e-10;  // In square model lengths, for a point that is in no real triangle.

struct CotangentEdge {
    std::uint32_t point;
    float conductance;
};

/// For each point that is not pinned. An edge is listed once for each triangle on it.
Csr<CotangentEdge> cotangent_edges(std::span<const Vec3> points, std::span<const Triangle> triangles,
                                   std::span<const float> stiffness) {
    return {points.size(), [&](const auto& add) {
                const auto add_edge = [&](std::uint32_t a, std::uint32_t b, std::uint32_t opposite) {
                    if (stiffness[a] == pinned && stiffness[b] == pinned) return;
                    const Vec3 u = points[a] - points[opposite], v = points[b] - points[opposite];
                    const float ratio = dot(u, v) / std::max(length(cross(u, v)), std::numeric_limits<float>::min());
                    const float conductance = std::clamp(ratio, min_cotangent, max_cotangent) / 2;
                    if (stiffness[a] != pinned) add(a, CotangentEdge{b, conductance});
                    if (stiffness[b] != pinned) add(b, CotangentEdge{a, conductance});
                };
                for (const auto& [a, b, c] : triangles) add_edge(a, b, c), add_edge(b, c, a), add_edge(c, a, b);
            }};
}

/// Renumbers the columns so that only those in use remain, and returns their old numbers.
std::vector<std::uint32_t> compact_columns(SparseRows& sparse) {
    std::vector<std::uint32_t> used = sparse.indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& column : sparse.indices) column = std::ranges::lower_bound(used, column) - used.begin();
    sparse.columns = static_cast<std::uint32_t>(used.size());
    return used;
}

}  // namespace

void inpaint(Backend& backend, std::span<const Vec3> points, std::span<const Triangle> triangles,
             std::span<const float> stiffness, WeightRows& rows) {
    std::vector<std::uint32_t> unknowns, unknown_of(points.size());
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        unknown_of[point] = static_cast<std::uint32_t>(unknowns.size());
        if (stiffness[point] != pinned) unknowns.push_back(point);
    }
    if (unknowns.empty()) return;
    const Csr<CotangentEdge> edges = cotangent_edges(points, triangles, stiffness);
    std::vector<double> areas(points.size(), min_point_area);
    for (const auto& [a, b, c] : triangles) {
        const double third = length(cross(points[b] - points[a], points[c] - points[a])) / 6;
        for (const std::uint32_t corner : {a, b, c}) areas[corner] += third;
    }

    LinearSystem system;
    system.matrix.columns = static_cast<std::uint32_t>(unknowns.size());
    SparseEntries left, right;
    const auto add_to_right_side = [&](std::uint32_t point, double strength) {
        for (const auto& [joint, weight] : rows[point]) right.emplace_back(joint, strength * weight);
    };
    std::vector<Blend> blends;
    for (const std::uint32_t point : unknowns) {
        double diagonal = areas[point] * stiffness[point];
        if (diagonal > 0) add_to_right_side(point, diagonal);
        for (const auto& [other, conductance] : edges[point]) {
            diagonal += conductance;
            if (stiffness[other] == pinned) {
                add_to_right_side(other, conductance);
            } else {
                left.emplace_back(unknown_of[other], -conductance);
            }
        }
        left.emplace_back(unknown_of[point], diagonal);
        append_row(left, system.matrix);
        append_row(right, system.right_sides);
        blends.push_back({{unknown_of[point], unknown_of[point], unknown_of[point]}, {1, 0, 0}});
    }
    const std::vector<std::uint32_t> joints = compact_columns(system.right_sides);

    WeightRows solved = unpack_rows(backend.strongest(*backend.solve(system), blends, max_influences));
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
        for (JointWeight& entry : solved[k]) entry.joint = joints[entry.joint];
        rows[unknowns[k]] = std::move(solved[k]);
    }
}

}  // namespace sinew
