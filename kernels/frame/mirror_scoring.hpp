// How well a plane mirrors a surface, judged by reflecting some of its samples onto the others.
//
// A team is one thread of the CPU, or the threads of a block, which all follow the same steps.
// `team.sum<n>(count, add)` calls `add(item, sums)` on every item and gives each member the total, and
// `team.once(work)` has one member do the work while the others wait.
#pragma once

#include "kernels/fixed_point.hpp"
#include "kernels/grid.hpp"
#include "kernels/keys.hpp"
#include "kernels/surface_sample.hpp"

namespace sinew {

inline constexpr std::uint32_t reference_samples = 8000, probe_samples = 400;

/// In body lengths: the search radius around a reflected sample, and the distance within which it matches.
inline constexpr float mirror_search_radius = 0.016F, mirror_tolerance = 0.008F;

/// The points p for which dot(normal, p) = offset.
struct MirrorPlane {
    Vec3 normal;
    float offset = 0;
    float symmetry = 0;   ///< The fraction of the area whose reflection lies on the surface.
    float closeness = 0;  ///< A stricter score, which separates exact from approximate symmetry.
};

struct IndexedPoint {
    Vec3 point;
    std::uint32_t index = 0;
};

/// The cells by which samples are listed, for a box of this size about the origin. A margin of empty cells lets a query
/// read a block of 2 × 2 × 2 with one bounds check.
inline Grid sample_grid(Vec3 size) {
    constexpr float side = 2 * mirror_search_radius;
    const auto cells = [](float extent) { return static_cast<int>(extent / side) + 4; };
    return {size * -0.5F - Vec3{side, side, side} * 1.5F, side, cells(size.x), cells(size.y), cells(size.z)};
}

SINEW_HD inline std::uint32_t sample_cell(const Grid& grid, Vec3 point) {
    const Cell cell = cell_holding(grid, point);
    return contains(grid, cell) ? cell_index(grid, cell) : 0;
}

struct MirrorScorer {
    Grid grid;
    const std::uint32_t* starts;  ///< For each cell and one more, its first entry.
    const IndexedPoint* entries;
    const SurfaceSample* samples;

    /// The plane with its scores.
    template <typename Team>
    SINEW_HD MirrorPlane scored(const Team& team, Vec3 normal, float offset) const {
        const FixedSums<2> sums = team.template sum<2>(probe_samples, [&](std::uint32_t k, FixedSums<2>& own) {
            const Match match = match_of(k, normal, offset);
            if (!match.found) return;
            const float facing = dot(match.normal, reflect(probe(k).normal, normal, 0));
            const float relative_gap = match.gap / mirror_tolerance;
            own.terms[0] += fabsf(relative_gap) < 1 ? 1 : 0;
            own.terms[1] += as_fixed<sum_bits>(facing * facing / (1 + 16 * relative_gap * relative_gap));
        });
        return {normal, offset, static_cast<float>(sums.terms[0]) / probe_samples,
                static_cast<float>(from_fixed<sum_bits>(sums.terms[1]) / probe_samples)};
    }

    /// One Gauss-Newton step on the point-to-plane distances, with Cauchy weights against outliers.
    template <typename Team>
    SINEW_HD MirrorPlane refined(const Team& team, const MirrorPlane& plane, float tolerance) const {
        const Vec3 n = plane.normal;
        const Vec3 u = normalized(fabsf(n.x) > fabsf(n.z) ? Vec3{-n.y, n.x, 0} : Vec3{0, -n.z, n.y}), v = cross(n, u);
        const FixedSums<9> sums = team.template sum<9>(probe_samples, [&](std::uint32_t k, FixedSums<9>& own) {
            const Match match = match_of(k, n, plane.offset);
            if (!match.found) return;
            const Vec3 point = probe(k).point;
            const float height = dot(n, point) - plane.offset, along = dot(match.normal, n);
            const Vec3 row{-2 * (dot(u, point) * along + height * dot(match.normal, u)),
                           -2 * (dot(v, point) * along + height * dot(match.normal, v)), 2 * along};
            const Vec3 weighted = row / (1 + match.gap * match.gap / (tolerance * tolerance));
            const auto term = [](float value) { return as_fixed<sum_bits>(value); };
            own = own + FixedSums<9>{{term(weighted.x * row.x), term(weighted.y * row.y), term(weighted.z * row.z),
                                      term(weighted.y * row.z), term(weighted.x * row.z), term(weighted.x * row.y),
                                      term(weighted.x * match.gap), term(weighted.y * match.gap),
                                      term(weighted.z * match.gap)}};
        });
        const Vec3 step = damped_solution(sums);
        return {normalized(n - u * step.x - v * step.y), plane.offset - step.z};
    }

private:
    static constexpr int sum_bits = 40;

    struct Match {
        bool found;
        Vec3 normal;
        float gap;  ///< Along that normal.
    };

    [[nodiscard]] SINEW_HD const SurfaceSample& probe(std::uint32_t k) const {
        return samples[k * (reference_samples / probe_samples)];
    }

    SINEW_HD static Vec3 reflect(Vec3 point, Vec3 normal, float offset) {
        return point - normal * (2 * (dot(normal, point) - offset));
    }

    /// The sample nearest to a probe's image. Every one within the search radius is considered.
    [[nodiscard]] SINEW_HD Match match_of(std::uint32_t k, Vec3 normal, float offset) const {
        const Vec3 image = reflect(probe(k).point, normal, offset);
        const Cell corner = cell_holding(grid, image - Vec3{0.5F, 0.5F, 0.5F} * grid.spacing);
        if (!contains(grid, corner) || !contains(grid, {corner.x + 1, corner.y + 1, corner.z + 1})) return {};
        Fixed best = nearness_key(grid.spacing * grid.spacing, no_index);
        for (int row = 0; row < 4; ++row) {
            // Two cells that are adjacent along x are contiguous.
            const std::uint32_t cell = cell_index(grid, {corner.x, corner.y + row % 2, corner.z + row / 2});
            for (std::uint32_t at = starts[cell], end = starts[cell + 2]; at < end; ++at) {
                const Fixed key = nearness_key(squared_length(entries[at].point - image), entries[at].index);
                best = key < best ? key : best;
            }
        }
        if (static_cast<std::uint32_t>(best) == no_index) return {};
        const SurfaceSample& nearest = samples[static_cast<std::uint32_t>(best)];
        return {true, nearest.normal, dot(nearest.normal, image - nearest.point)};
    }

    /// By Cramer's rule. The sums are a symmetric matrix's diagonal, its other entries and the right side.
    SINEW_HD static Vec3 damped_solution(const FixedSums<9>& sums) {
        constexpr double damping = 0.05;
        const auto value = [](Fixed sum) { return from_fixed<sum_bits>(sum); };
        const double xx = value(sums.terms[0]) + damping, yy = value(sums.terms[1]) + damping;
        const double zz = value(sums.terms[2]) + damping, yz = value(sums.terms[3]), xz = value(sums.terms[4]);
        const double xy = value(sums.terms[5]), x = value(sums.terms[6]), y = value(sums.terms[7]);
        const double z = value(sums.terms[8]), a = yy * zz - yz * yz, b = xz * yz - xy * zz, c = xy * yz - xz * yy;
        const double d = xx * zz - xz * xz, e = xy * xz - xx * yz, f = xx * yy - xy * xy;
        const double determinant = xx * a + xy * b + xz * c;
        return {static_cast<float>((a * x + b * y + c * z) / determinant),
                static_cast<float>((b * x + d * y + e * z) / determinant),
                static_cast<float>((c * x + e * y + f * z) / determinant)};
    }
};

}  // namespace sinew
