#include "outward.hpp"

#include <algorithm>
#include <array>

#include "parallel.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t no_neighbour = 0xFFFFFFFF;

/// An open patch is judged by at most about this many of its triangles.
constexpr std::size_t votes_per_patch = 512;

/// For each edge of each triangle, twice the one other triangle on it, plus 1 if the two are wound against each other.
std::vector<std::array<std::uint32_t, 3>> edge_neighbours(const Surface& surface, const Fans& fans) {
    std::vector<std::array<std::uint32_t, 3>> neighbours(surface.triangles.size(),
                                                         {no_neighbour, no_neighbour, no_neighbour});
    struct Side {
        std::uint32_t end, triangle;
        std::uint8_t edge;
        bool leaves;
    };
    parallel_ranges(surface.points.size(), 8192, [&](std::size_t begin, std::size_t end) {
        std::vector<Side> sides;
        for (std::size_t point = begin; point < end; ++point) {
            sides.clear();
            for (const std::uint32_t index : fans[point]) {
                const Triangle& triangle = surface.triangles[index];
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

std::vector<std::int8_t> outward_signs(const Surface& surface, const Fans& fans, const Volume& volume) {
    const auto neighbours = edge_neighbours(surface, fans);
    std::vector<std::int8_t> signs(surface.triangles.size(), 0);
    std::vector<std::uint32_t> patch;
    for (std::uint32_t first = 0; first < signs.size(); ++first) {
        if (signs[first] != 0) continue;
        signs[first] = 1;
        patch.assign(1, first);
        bool closed = true;
        for (std::size_t done = 0; done < patch.size(); ++done) {
            const std::uint32_t triangle = patch[done];
            for (const std::uint32_t neighbour : neighbours[triangle]) {
                closed = closed && neighbour != no_neighbour;
                if (neighbour == no_neighbour || signs[neighbour / 2] != 0) continue;
                signs[neighbour / 2] = static_cast<std::int8_t>(neighbour % 2 ? -signs[triangle] : signs[triangle]);
                patch.push_back(neighbour / 2);
            }
        }
        if (outwardness(surface, volume, patch, signs, closed) >= 0) continue;
        for (const std::uint32_t triangle : patch) signs[triangle] = static_cast<std::int8_t>(-signs[triangle]);
    }
    return signs;
}

}  // namespace sinew
