#include "skinning/transfer/counterparts.hpp"

#include <algorithm>
#include <map>

#include "core/csr.hpp"

namespace sinew {
namespace {

constexpr float decimation_drift = 0.015F;  // In sizes of the old model: how far a level of detail strays from a part.
constexpr float like_areas = 2;             // The greatest ratio between the areas of two versions of a shell.

/// For each new shell, the old one of like area that holds the most of its footholds, and at least a third.
std::map<std::uint32_t, std::uint32_t> counterparts_of(const Surface& old_surface, const Surface& surface,
                                                       std::span<const std::uint32_t> shells_underfoot) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> votes;
    for (std::size_t point = 0; point < shells_underfoot.size(); ++point) {
        ++votes[{surface.shell_of[point], shells_underfoot[point]}];
    }
    const float scale = surface.frame.length / old_surface.frame.length;
    std::map<std::uint32_t, std::uint32_t> counterparts;
    std::vector<std::uint32_t> most(surface.shells.size());
    for (const auto& [pair, count] : votes) {
        const auto [shell, old] = pair;
        const float area = surface.shells[shell].area * scale * scale, old_area = old_surface.shells[old].area;
        if (std::max(area, old_area) > like_areas * std::min(area, old_area)) continue;
        if (3 * count < surface.shells[shell].point_count || count <= most[shell]) continue;
        most[shell] = count;
        counterparts[shell] = old;
    }
    return counterparts;
}

}  // namespace

void prefer_counterparts(const Surface& old_surface, std::span<const Vec3> old_points,
                         std::span<const Triangle> old_triangles, const Surface& surface, std::span<const Vec3> points,
                         std::vector<ClosestPoint>& feet) {
    const auto shell_under = [&](std::uint32_t face) {
        return old_surface.shell_of[old_surface.welded[old_triangles[face].a]];
    };
    std::vector<std::uint32_t> underfoot(feet.size());
    std::ranges::transform(feet, underfoot.begin(), shell_under, &ClosestPoint::triangle);
    const auto counterparts = counterparts_of(old_surface, surface, underfoot);

    const Csr<std::uint32_t> strays(old_surface.shells.size(), [&](const auto& add) {
        for (std::uint32_t point = 0; point < feet.size(); ++point) {
            const auto own = counterparts.find(surface.shell_of[point]);
            if (own != counterparts.end() && own->second != underfoot[point]) add(own->second, point);
        }
    });
    const Csr<std::uint32_t> faces(old_surface.shells.size(), [&](const auto& add) {
        for (std::uint32_t face = 0; face < old_triangles.size(); ++face) add(shell_under(face), face);
    });
    for (std::size_t shell = 0; shell < strays.size(); ++shell) {
        if (strays[shell].empty()) continue;
        std::vector<Triangle> triangles;
        for (const std::uint32_t face : faces[shell]) triangles.push_back(old_triangles[face]);
        const Bvh tree(old_points, triangles);
        for (const std::uint32_t point : strays[shell]) {
            const auto foot =
                tree.nearest(points[point], distance(points[point], feet[point].position) + decimation_drift);
            if (foot) feet[point] = {faces[shell][foot->triangle], foot->barycentric, foot->position};
        }
    }
}

}  // namespace sinew
