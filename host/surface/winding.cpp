#include "surface/winding.hpp"

#include <algorithm>
#include <array>

#include "kernels/corner_prefetch.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t no_neighbour = 0xFFFFFFFF;

/// An open patch is oriented from about this many sampled triangles at most.
constexpr std::size_t samples_per_patch = 512;

/// Smaller shells are traversed edge by edge, which also separates patches that share only a vertex.
constexpr std::uint32_t min_fast_path_points = 2000;

/// So are shells with more than this fraction of their points on a boundary, where the fast test cannot see a flip.
constexpr float max_boundary_fraction = 0.1F;

enum class Winding : std::uint8_t { unknown, consistent_open, consistent_closed };

/// Finds the large shells whose winding is already consistent, in one pass without adjacency. Around an interior vertex
/// each neighbour occurs twice: with consistent winding, once as the next corner and once as the previous.
std::vector<Winding> shell_windings(const Surface& surface) {
    struct OneRing {
        std::uint32_t unpaired = 0, unbalanced = 0;
    };
    std::vector<OneRing> rings(surface.points.size());
    const auto hashed = [](std::uint32_t point) {
        return static_cast<std::uint32_t>((point + 1) * 0x9E3779B97F4A7C15U >> 32) * (2 * point + 1);
    };
    const auto add_corner = [&](std::uint32_t point, std::uint32_t next, std::uint32_t last) {
        rings[point].unpaired ^= next ^ last;
        rings[point].unbalanced += next - last;
    };
    for (const Triangle& triangle : surface.triangles) {
        prefetch_corners(rings.data(), surface.triangles, triangle);
        const auto [a, b, c] = triangle;
        add_corner(a, hashed(b), hashed(c));
        add_corner(b, hashed(c), hashed(a));
        add_corner(c, hashed(a), hashed(b));
    }
    std::vector<std::uint32_t> boundary_points(surface.shells.size()), flips(surface.shells.size());
    for (std::size_t point = 0; point < rings.size(); ++point) {
        const auto [unpaired, unbalanced] = rings[point];
        if (unpaired != 0 || unbalanced != 0) ++(unpaired != 0 ? boundary_points : flips)[surface.shell_of[point]];
    }
    std::vector<Winding> windings(surface.shells.size(), Winding::unknown);
    for (std::size_t shell = 0; shell < windings.size(); ++shell) {
        const std::uint32_t count = surface.shells[shell].point_count;
        if (count < min_fast_path_points || flips[shell] > 0 || boundary_points[shell] > max_boundary_fraction * count)
            continue;
        windings[shell] = boundary_points[shell] > 0 ? Winding::consistent_open : Winding::consistent_closed;
    }
    return windings;
}

/// For each edge of each triangle: twice the index of its only neighbour, plus 1 if their windings disagree.
std::vector<std::array<std::uint32_t, 3>> edge_neighbours(std::size_t point_count,
                                                          std::span<const Triangle> triangles) {
    const VertexTriangles incident = vertex_triangles(point_count, triangles);
    std::vector<std::array<std::uint32_t, 3>> neighbours(triangles.size(), {no_neighbour, no_neighbour, no_neighbour});
    struct HalfEdge {
        std::uint32_t end, triangle;
        std::uint8_t edge;
        bool outgoing;
    };
    parallel_ranges(point_count, 8192, [&](std::size_t begin, std::size_t end) {
        std::vector<HalfEdge> half_edges;
        for (std::size_t point = begin; point < end; ++point) {
            half_edges.clear();
            for (const std::uint32_t index : incident[point]) {
                const Triangle& triangle = triangles[index];
                const std::uint32_t corners[] = {triangle.a, triangle.b, triangle.c};
                const std::uint8_t at = triangle.a == point ? 0 : (triangle.b == point ? 1 : 2);
                const std::uint8_t next = at == 2 ? 0 : at + 1, last = at == 0 ? 2 : at - 1;
                if (corners[next] > point) half_edges.push_back({corners[next], index, at, true});
                if (corners[last] > point) half_edges.push_back({corners[last], index, last, false});
            }
            std::ranges::sort(half_edges, {}, &HalfEdge::end);
            for (std::size_t first = 0, past = 0; first < half_edges.size(); first = past) {
                while (past < half_edges.size() && half_edges[past].end == half_edges[first].end) ++past;
                if (past - first != 2) continue;
                const HalfEdge &one = half_edges[first], &other = half_edges[first + 1];
                const std::uint32_t inconsistent = one.outgoing == other.outgoing ? 1 : 0;
                neighbours[one.triangle][one.edge] = 2 * other.triangle + inconsistent;
                neighbours[other.triangle][other.edge] = 2 * one.triangle + inconsistent;
            }
        }
    });
    return neighbours;
}

/// Positive if the patch faces outward when oriented by `signs`. A closed patch uses its signed volume, which also
/// works inside another shell. An open one compares the solid's depth on both sides, with signed volume as a tie-break.
double outwardness(const Surface& surface, const Volume& volume, std::span<const std::uint32_t> patch,
                   std::span<const std::int8_t> signs, bool closed) {
    const std::size_t stride = closed ? 1 : 1 + patch.size() / samples_per_patch;
    const Vec3 origin = surface.points[surface.triangles[patch[patch.size() / 2]].a];
    double signed_volume = 0, depth_difference = 0;
    for (std::size_t k = 0; k < patch.size(); k += stride) {
        const Triangle& triangle = surface.triangles[patch[k]];
        prefetch_corners(surface.points.data(), surface.triangles, triangle);
        const Vec3 a = surface.points[triangle.a], b = surface.points[triangle.b], c = surface.points[triangle.c];
        const Vec3 normal = cross(b - a, c - a) * static_cast<float>(signs[patch[k]]), centre = (a + b + c) / 3;
        signed_volume += dot(normal, centre - origin);
        if (closed) continue;
        const Vec3 step = normalized(normal) * (1.5F * volume.grid.spacing);
        depth_difference += length(normal) * (volume.depth_at(centre - step) - volume.depth_at(centre + step));
    }
    return depth_difference + 0.1 * signed_volume;
}

}  // namespace

VertexTriangles vertex_triangles(std::size_t point_count, std::span<const Triangle> triangles) {
    return {point_count, [&](const auto& add) {
                for (std::uint32_t index = 0; index < triangles.size(); ++index) {
                    const Triangle& triangle = triangles[index];
                    for (const std::uint32_t corner : {triangle.a, triangle.b, triangle.c}) add(corner, index);
                }
            }};
}

std::vector<std::int8_t> outward_signs(const Surface& surface, const Volume& volume) {
    std::vector<std::int8_t> signs(surface.triangles.size(), 0);
    const auto orient_outward = [&](std::span<const std::uint32_t> patch, bool closed) {
        if (outwardness(surface, volume, patch, signs, closed) >= 0) return;
        for (const std::uint32_t triangle : patch) signs[triangle] = static_cast<std::int8_t>(-signs[triangle]);
    };
    const std::vector<Winding> windings = shell_windings(surface);
    std::vector<std::vector<std::uint32_t>> consistent(windings.size());
    std::vector<std::uint32_t> unresolved;
    std::vector<Triangle> unresolved_triangles;
    for (std::uint32_t index = 0; index < signs.size(); ++index) {
        const std::uint32_t shell = windings.size() == 1 ? 0 : surface.shell_of[surface.triangles[index].a];
        if (windings[shell] == Winding::unknown) {
            unresolved.push_back(index);
            unresolved_triangles.push_back(surface.triangles[index]);
        } else {
            consistent[shell].push_back(index);
            signs[index] = 1;
        }
    }
    for (std::size_t shell = 0; shell < consistent.size(); ++shell) {
        if (!consistent[shell].empty())
            orient_outward(consistent[shell], windings[shell] == Winding::consistent_closed);
    }
    if (unresolved.empty()) return signs;

    const auto neighbours = edge_neighbours(surface.points.size(), unresolved_triangles);
    std::vector<std::uint32_t> patch;
    for (std::uint32_t first = 0; first < unresolved.size(); ++first) {
        if (signs[unresolved[first]] != 0) continue;
        signs[unresolved[first]] = 1;
        patch.assign(1, first);
        bool closed = true;
        for (std::size_t done = 0; done < patch.size(); ++done) {
            const std::int8_t sign = signs[unresolved[patch[done]]];
            for (const std::uint32_t neighbour : neighbours[patch[done]]) {
                closed = closed && neighbour != no_neighbour;
                if (neighbour == no_neighbour || signs[unresolved[neighbour / 2]] != 0) continue;
                signs[unresolved[neighbour / 2]] = static_cast<std::int8_t>(neighbour % 2 ? -sign : sign);
                patch.push_back(neighbour / 2);
            }
        }
        for (std::uint32_t& triangle : patch) triangle = unresolved[triangle];
        orient_outward(patch, closed);
    }
    return signs;
}

}  // namespace sinew
