#include "skinning/transfer/inpainting.hpp"

#include <algorithm>

#include "core/csr.hpp"
#include "skinning/transfer/sparse_entries.hpp"

namespace sinew {
namespace {

/// Bounds on a cotangent. Keeping each above zero keeps weights from 0 to 1, and every piece connected.
constexpr float least_cotangent = 1e-3F, most_cotangent = 1e3F;
constexpr double least_point_area = 1e-10;  // In square model lengths, for a point that is in no real triangle.

struct Tie {
    std::uint32_t point;
    float conductance;
};

/// For each point that is not pinned. An edge is listed once for each triangle on it.
Csr<Tie> ties_of(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const float> pulls) {
    return {points.size(), [&](const auto& add) {
                const auto tie = [&](std::uint32_t a, std::uint32_t b, std::uint32_t across) {
                    if (pulls[a] == pinned && pulls[b] == pinned) return;
                    const Vec3 u = points[a] - points[across], v = points[b] - points[across];
                    const float ratio = dot(u, v) / std::max(length(cross(u, v)), std::numeric_limits<float>::min());
                    const float conductance = std::clamp(ratio, least_cotangent, most_cotangent) / 2;
                    if (pulls[a] != pinned) add(a, Tie{b, conductance});
                    if (pulls[b] != pinned) add(b, Tie{a, conductance});
                };
                for (const auto& [a, b, c] : triangles) tie(a, b, c), tie(b, c, a), tie(c, a, b);
            }};
}

/// Renumbers the columns so that only those in use remain, and returns their old numbers.
std::vector<std::uint32_t> close_up_columns(SparseRows& sparse) {
    std::vector<std::uint32_t> used = sparse.indices;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& column : sparse.indices) column = std::ranges::lower_bound(used, column) - used.begin();
    sparse.columns = static_cast<std::uint32_t>(used.size());
    return used;
}

}  // namespace

void inpaint(Backend& backend, std::span<const Vec3> points, std::span<const Triangle> triangles,
             std::span<const float> pulls, WeightRows& rows) {
    std::vector<std::uint32_t> unknowns, place(points.size());
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        place[point] = static_cast<std::uint32_t>(unknowns.size());
        if (pulls[point] != pinned) unknowns.push_back(point);
    }
    if (unknowns.empty()) return;
    const Csr<Tie> ties = ties_of(points, triangles, pulls);
    std::vector<double> areas(points.size(), least_point_area);
    for (const auto& [a, b, c] : triangles) {
        const double third = length(cross(points[b] - points[a], points[c] - points[a])) / 6;
        for (const std::uint32_t corner : {a, b, c}) areas[corner] += third;
    }

    LinearSystem system;
    system.matrix.columns = static_cast<std::uint32_t>(unknowns.size());
    SparseEntries left, right;
    const auto draw_toward = [&](std::uint32_t point, double strength) {
        for (const auto& [joint, weight] : rows[point]) right.emplace_back(joint, strength * weight);
    };
    std::vector<Blend> blends;
    for (const std::uint32_t point : unknowns) {
        double diagonal = areas[point] * pulls[point];
        if (diagonal > 0) draw_toward(point, diagonal);
        for (const auto& [other, conductance] : ties[point]) {
            diagonal += conductance;
            if (pulls[other] == pinned) {
                draw_toward(other, conductance);
            } else {
                left.emplace_back(place[other], -conductance);
            }
        }
        left.emplace_back(place[point], diagonal);
        append_row(left, system.matrix);
        append_row(right, system.right_sides);
        blends.push_back({{place[point], place[point], place[point]}, {1, 0, 0}});
    }
    const std::vector<std::uint32_t> joints = close_up_columns(system.right_sides);

    WeightRows solved = unpack_rows(backend.strongest(*backend.solve(system), blends, max_influences));
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
        for (JointWeight& share : solved[k]) share.joint = joints[share.joint];
        rows[unknowns[k]] = std::move(solved[k]);
    }
}

}  // namespace sinew
