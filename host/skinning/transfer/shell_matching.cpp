#include "skinning/transfer/shell_matching.hpp"

#include <algorithm>
#include <map>

#include "kernels/csr.hpp"

namespace sinew {
namespace {

constexpr float decimation_drift = 0.015F;  // How far a level of detail deviates, relative to the old model's size.
constexpr float max_area_ratio = 2;

/// For each new shell, the old one of similar area that has the most of its closest points, and at least a third.
std::map<std::uint32_t, std::uint32_t> match_shells(const Surface& old_surface, const Surface& surface,
                                                    std::span<const std::uint32_t> closest_shells) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> votes;
    for (std::size_t point = 0; point < closest_shells.size(); ++point) {
        ++votes[{surface.shell_of[point], closest_shells[point]}];
    }
    const float scale = surface.frame.length / old_surface.frame.length;
    std::map<std::uint32_t, std::uint32_t> matches;
    std::vector<std::uint32_t> best_votes(surface.shells.size());
    for (const auto& [pair, count] : votes) {
        const auto [shell, old] = pair;
        const float area = surface.shells[shell].area * scale * scale, old_area = old_surface.shells[old].area;
        if (std::max(area, old_area) > max_area_ratio * std::min(area, old_area)) continue;
        if (3 * count < surface.shells[shell].point_count || count <= best_votes[shell]) continue;
        best_votes[shell] = count;
        matches[shell] = old;
    }
    return matches;
}

}  // namespace

void prefer_matching_shells(const Surface& old_surface, std::span<const Vec3> old_points,
                            std::span<const Triangle> old_triangles, const Surface& surface,
                            std::span<const Vec3> points, std::vector<ClosestPoint>& closest) {
    const auto shell_of_face = [&](std::uint32_t face) {
        return old_surface.shell_of[old_surface.welded[old_triangles[face].a]];
    };
    std::vector<std::uint32_t> closest_shells(closest.size());
    std::ranges::transform(closest, closest_shells.begin(), shell_of_face, &ClosestPoint::triangle);
    const auto matches = match_shells(old_surface, surface, closest_shells);

    const Csr<std::uint32_t> mismatched(old_surface.shells.size(), [&](const auto& add) {
        for (std::uint32_t point = 0; point < closest.size(); ++point) {
            const auto own = matches.find(surface.shell_of[point]);
            if (own != matches.end() && own->second != closest_shells[point]) add(own->second, point);
        }
    });
    const Csr<std::uint32_t> faces(old_surface.shells.size(), [&](const auto& add) {
        for (std::uint32_t face = 0; face < old_triangles.size(); ++face) add(shell_of_face(face), face);
    });
    for (std::size_t shell = 0; shell < mismatched.size(); ++shell) {
        if (mismatched[shell].empty()) continue;
        std::vector<Triangle> triangles;
        for (const std::uint32_t face : faces[shell]) triangles.push_back(old_triangles[face]);
        const Bvh bvh(old_points, triangles);
        for (const std::uint32_t point : mismatched[shell]) {
            const auto hit =
                bvh.nearest(points[point], distance(points[point], closest[point].position) + decimation_drift);
            if (hit) closest[point] = {faces[shell][hit->triangle], hit->barycentric, hit->position};
        }
    }
}

}  // namespace sinew
