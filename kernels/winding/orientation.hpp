// Outward orientation of a surface whose winding may be inconsistent.
//
// A patch is a set of triangles that are joined by edges which only two of them share. It is wound as its first
// triangle is, or left as it came if that cannot be done, and then turned over as a whole if it faces inward.
#pragma once

#include <span>
#include <vector>

#include "kernels/bit_grid.hpp"
#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// Finds in one pass, without adjacency, the large shells that are one patch already. Around an interior vertex each
/// neighbour occurs twice: with consistent winding, once as the next corner and once as the previous.
struct OneRing {
    std::uint32_t unpaired,
        unbalanced;  ///< The exclusive or of the neighbours' marks; the next ones less the previous.

    SINEW_HD static std::uint32_t mark(std::uint32_t point) {
        return static_cast<std::uint32_t>((point + 1) * 0x9E3779B97F4A7C15U >> 32) * (2 * point + 1);
    }
};

struct ShellRings {
    std::uint32_t boundary_points, flips;

    [[nodiscard]] SINEW_HD bool is_one_patch(std::uint32_t points) const {
        // Smaller shells are traversed edge by edge, which also separates patches that share only a vertex. So are
        // those with over a tenth of their points on a boundary, where a flip cannot be seen.
        constexpr std::uint32_t least_points = 2000;
        return points >= least_points && flips == 0 && boundary_points <= points / 10;
    }
};

struct DepthField {
    SolidView solid;
    const std::uint32_t* squared_depths;

    /// The radius of the largest inscribed ball, in cells, by trilinear interpolation; 0 outside the solid.
    [[nodiscard]] SINEW_HD float at(Vec3 point) const {
        const Grid& grid = solid.grid;
        const Cell corner = cell_holding(grid, point - Vec3{0.5F, 0.5F, 0.5F} * grid.spacing);
        if (!contains(grid, corner) || !contains(grid, {corner.x + 1, corner.y + 1, corner.z + 1})) return 0;
        const Vec3 t = (point - cell_centre(grid, corner)) / grid.spacing;
        float sum = 0;
        for (int k = 0; k < 8; ++k) {
            const Cell cell{corner.x + k % 2, corner.y + k / 2 % 2, corner.z + k / 4};
            if (!solid.has(cell)) continue;
            const float share =
                (k % 2 != 0 ? t.x : 1 - t.x) * (k / 2 % 2 != 0 ? t.y : 1 - t.y) * (k >= 4 ? t.z : 1 - t.z);
            sum += (sqrtf(static_cast<float>(squared_depths[solid.voxel(cell)])) - 0.5F) * share;
        }
        return sum;
    }
};

struct WindingPatch {
    static constexpr int outwardness_bits = 58;

    std::uint32_t size, open;  ///< Its number of triangles, and 1 if it has a boundary.
    Fixed outwardness;

    /// An open patch is judged by a sample of its triangles.
    [[nodiscard]] SINEW_HD bool counts(std::uint32_t triangle) const {
        constexpr std::uint32_t samples = 128;
        return open == 0 || std::uint64_t{scrambled(triangle)} * (1 + size / samples) >> 32 == 0;
    }

    /// One triangle's term, as it is wound. A closed patch uses its signed volume about `origin`, which also works
    /// inside another shell. An open one compares the solid's depth on both sides, with signed volume as a tie-break.
    [[nodiscard]] SINEW_HD Fixed term(Vec3 a, Vec3 b, Vec3 c, Vec3 origin, const DepthField& depths) const {
        const Vec3 normal = cross(b - a, c - a), centre = (a + b + c) * (1.0F / 3);
        float value = volume_term(a, b, c, origin);
        if (open != 0) {
            const float spacing = depths.solid.grid.spacing;
            const Vec3 step = normalized(normal) * (1.5F * spacing);
            value += length(normal) * spacing * (depths.at(centre - step) - depths.at(centre + step));
        }
        return as_fixed<outwardness_bits>(value);
    }

    SINEW_HD static float volume_term(Vec3 a, Vec3 b, Vec3 c, Vec3 origin) {
        return 0.1F * dot(cross(b - a, c - a), (a + b + c) * (1.0F / 3) - origin);
    }

    [[nodiscard]] SINEW_HD bool faces_inward() const { return static_cast<long long>(outwardness) < 0; }
};

namespace cpu {

/// For each triangle, 1 if it is wound anticlockwise as seen from outside, and -1 if not.
std::vector<std::int8_t> outward_signs(const SurfaceView& surface, std::span<const std::uint32_t> shell_sizes,
                                       const DepthField& depths);

}  // namespace cpu
}  // namespace sinew
