#include "surface/orientation.hpp"

#include <algorithm>
#include <array>

#include "kernels/corner_prefetch.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t no_neighbour = 0xFFFFFFFF;

/// An open patch is judged by at most about this many of its triangles.
constexpr std::size_t votes_per_patch = 512;

/// A shell with fewer points than this is followed edge by edge, which also tells apart pieces that barely touch.
constexpr std::uint32_t least_trusted_points = 2000;

/// Nor is one trusted that has more than this share of its points on borders, where a flip cannot be seen.
constexpr float most_border = 0.1F;

enum class Winding : std::uint8_t { unknown, even_and_open, even_and_closed };

/// Finds the large shells that are wound evenly already, as most are, in one pass with no search. Round a point inside
/// a shell each neighbour is met twice, and if the winding is even, once as the next corner and once as the last.
std::vector<Winding> shell_windings(const Surface& surface) {
    struct Ring {
        std::uint32_t unpaired = 0, unbalanced = 0;
    };
    std::vector<Ring> rings(surface.points.size());
    const auto scrambled = [](std::uint32_t point) {
        return static_cast<std::uint32_t>((point + 1) * 0x9E3779B97F4A7C15U >> 32) * (2 * point + 1);
    };
    const auto meet = [&](std::uint32_t point, std::uint32_t next, std::uint32_t last) {
        rings[point].unpaired ^= next ^ last;
        rings[point].unbalanced += next - last;
    };
    for (const Triangle& triangle : surface.triangles) {
        prefetch_corners(rings.data(), surface.triangles, triangle);
        const auto [a, b, c] = triangle;
        meet(a, scrambled(b), scrambled(c));
        meet(b, scrambled(c), scrambled(a));
        meet(c, scrambled(a), scrambled(b));
    }
    std::vector<std::uint32_t> borders(surface.shells.size()), flips(surface.shells.size());
    for (std::size_t point = 0; point < rings.size(); ++point) {
        const auto [unpaired, unbalanced] = rings[point];
        if (unpaired != 0 || unbalanced != 0) ++(unpaired != 0 ? borders : flips)[surface.shell_of[point]];
    }
    std::vector<Winding> windings(surface.shells.size(), Winding::unknown);
    for (std::size_t shell = 0; shell < windings.size(); ++shell) {
        const std::uint32_t count = surface.shells[shell].point_count;
        if (count < least_trusted_points || flips[shell] > 0 || borders[shell] > most_border * count) continue;
        windings[shell] = borders[shell] > 0 ? Winding::even_and_open : Winding::even_and_closed;
    }
    return windings;
}

/// For each edge of each triangle, twice the one other triangle on it, plus 1 if the two are wound against each other.
std::vector<std::array<std::uint32_t, 3>> edge_neighbours(std::size_t point_count,
                                                          std::span<const Triangle> triangles) {
    const Fans fans = make_fans(point_count, triangles);
    std::vector<std::array<std::uint32_t, 3>> neighbours(triangles.size(), {no_neighbour, no_neighbour, no_neighbour});
    struct Side {
        std::uint32_t end, triangle;
        std::uint8_t edge;
        bool leaves;
    };
    parallel_ranges(point_count, 8192, [&](std::size_t begin, std::size_t end) {
        std::vector<Side> sides;
        for (std::size_t point = begin; point < end; ++point) {
            sides.clear();
            for (const std::uint32_t index : fans[point]) {
                const Triangle& triangle = triangles[index];
                const std::uint32_t corners[] = {triangle.a, triangle.b, triangle.c};
                const std::uint8_t at = triangle.a == point ? 0 : (triangle.b == point ? 1 : 2);
                const std::uint8_t next = at == 2 ? 0 : at + 1, last = at == 0 ? 2 : at - 1;
                if (corners[next] > point) sides.push_back({corners[next], index, at, true});
                if (corners[last] > point) sides.push_back({corners[last], index, last, false});
            }
            std::ranges::sort(sides, {}, &Side::end);
            for (std::size_t first = 0, past = 0; first < sides.size(); first = past) {
                while (past < sides.size() && sides[past].end == sides[first].end) ++past;
                if (past - first != 2) continue;
                const Side &one = sides[first], &other = sides[first + 1];
                const std::uint32_t against = one.leaves == other.leaves ? 1 : 0;
                neighbours[one.triangle][one.edge] = 2 * other.triangle + against;
                neighbours[other.triangle][other.edge] = 2 * one.triangle + against;
            }
        }
    });
    return neighbours;
}

/// Positive if a patch, wound as `signs` say, faces outward. A closed patch does when its volume is positive, even deep
/// inside another. An open one does when the solid is deeper behind it than before it, or else when it bulges.
double outwardness(const Surface& surface, const Volume& volume, std::span<const std::uint32_t> patch,
                   std::span<const std::int8_t> signs, bool closed) {
    const std::size_t stride = closed ? 1 : 1 + patch.size() / votes_per_patch;
    const Vec3 origin = surface.points[surface.triangles[patch[patch.size() / 2]].a];
    double bulge = 0, slope = 0;
    for (std::size_t k = 0; k < patch.size(); k += stride) {
        const Triangle& triangle = surface.triangles[patch[k]];
        prefetch_corners(surface.points.data(), surface.triangles, triangle);
        const Vec3 a = surface.points[triangle.a], b = surface.points[triangle.b], c = surface.points[triangle.c];
        const Vec3 normal = cross(b - a, c - a) * static_cast<float>(signs[patch[k]]), centre = (a + b + c) / 3;
        bulge += dot(normal, centre - origin);
        if (closed) continue;
        const Vec3 step = normalized(normal) * (1.5F * volume.grid.spacing);
        slope += length(normal) * (volume.depth_at(centre - step) - volume.depth_at(centre + step));
    }
    return slope + 0.1 * bulge;
}

}  // namespace

Fans make_fans(std::size_t point_count, std::span<const Triangle> triangles) {
    return {point_count, [&](const auto& add) {
                for (std::uint32_t index = 0; index < triangles.size(); ++index) {
                    const Triangle& triangle = triangles[index];
                    for (const std::uint32_t corner : {triangle.a, triangle.b, triangle.c}) add(corner, index);
                }
            }};
}

std::vector<std::int8_t> outward_signs(const Surface& surface, const Volume& volume) {
    std::vector<std::int8_t> signs(surface.triangles.size(), 0);
    const auto turn_outward = [&](std::span<const std::uint32_t> patch, bool closed) {
        if (outwardness(surface, volume, patch, signs, closed) >= 0) return;
        for (const std::uint32_t triangle : patch) signs[triangle] = static_cast<std::int8_t>(-signs[triangle]);
    };
    const std::vector<Winding> windings = shell_windings(surface);
    std::vector<std::vector<std::uint32_t>> trusted(windings.size());
    std::vector<std::uint32_t> doubted;
    std::vector<Triangle> doubted_triangles;
    for (std::uint32_t index = 0; index < signs.size(); ++index) {
        const std::uint32_t shell = windings.size() == 1 ? 0 : surface.shell_of[surface.triangles[index].a];
        if (windings[shell] == Winding::unknown) {
            doubted.push_back(index);
            doubted_triangles.push_back(surface.triangles[index]);
        } else {
            trusted[shell].push_back(index);
            signs[index] = 1;
        }
    }
    for (std::size_t shell = 0; shell < trusted.size(); ++shell) {
        if (!trusted[shell].empty()) turn_outward(trusted[shell], windings[shell] == Winding::even_and_closed);
    }
    if (doubted.empty()) return signs;

    const auto neighbours = edge_neighbours(surface.points.size(), doubted_triangles);
    std::vector<std::uint32_t> patch;
    for (std::uint32_t first = 0; first < doubted.size(); ++first) {
        if (signs[doubted[first]] != 0) continue;
        signs[doubted[first]] = 1;
        patch.assign(1, first);
        bool closed = true;
        for (std::size_t done = 0; done < patch.size(); ++done) {
            const std::int8_t sign = signs[doubted[patch[done]]];
            for (const std::uint32_t neighbour : neighbours[patch[done]]) {
                closed = closed && neighbour != no_neighbour;
                if (neighbour == no_neighbour || signs[doubted[neighbour / 2]] != 0) continue;
                signs[doubted[neighbour / 2]] = static_cast<std::int8_t>(neighbour % 2 ? -sign : sign);
                patch.push_back(neighbour / 2);
            }
        }
        for (std::uint32_t& triangle : patch) triangle = doubted[triangle];
        turn_outward(patch, closed);
    }
    return signs;
}

}  // namespace sinew
