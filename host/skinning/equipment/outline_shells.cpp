#include <algorithm>
#include <cmath>

#include "core/bvh.hpp"
#include "core/weight_rows.hpp"
#include "kernels/parallel.hpp"
#include "skinning/equipment/equipment.hpp"

namespace sinew {
namespace {

/// In body lengths: the thickest outline.
constexpr float widest_outline = 0.015F;

/// Marks the shells that enclose a volume and are wound against the rest.
std::vector<bool> inverted_shells(const Surface& surface) {
    constexpr float least_fullness = 0.005F;     // Of a volume, over the area to the power 1.5. A ball has 0.094.
    constexpr std::uint32_t ample_points = 250;  // Of a shell with more, a like share of the triangles is measured.
    std::vector<std::uint32_t> strides;
    strides.reserve(surface.shells.size());
    for (const Shell& shell : surface.shells) strides.push_back(std::max(shell.point_count / ample_points, 1U));
    const auto add_volumes = [&](std::size_t begin, std::size_t end, std::vector<double>& volumes) {
        for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
            const Triangle& t = surface.triangles[index];
            const std::uint32_t shell = surface.shell_of[t.a];
            // Multiples of the golden ratio, which no pattern in the triangles' order can follow.
            if (std::uint64_t{index * 0x9E3779B9U} * strides[shell] >> 32 != 0) continue;
            const Vec3 offset = surface.points[t.a] - surface.shells[shell].box.centre();
            volumes[shell] += double{dot(area_normal(surface.points, t), offset)} * strides[shell];
        }
    };
    const std::size_t count = surface.triangles.size();
    std::vector<double> early(strides.size()), late(strides.size());
    parallel_both([&] { add_volumes(0, count / 2, early); }, [&] { add_volumes(count / 2, count, late); });
    std::vector<bool> inverted(strides.size());
    for (std::size_t shell = 0; shell < inverted.size(); ++shell) {
        const float area = surface.shells[shell].area;
        inverted[shell] = (early[shell] + late[shell]) / 6 < -least_fullness * area * std::sqrt(area);
    }
    return inverted;
}

/// How far the shell stands off the skin, if nearly all of it lies over skin that faces the other way.
std::optional<float> outline_width(const Surface& surface, std::span<const std::uint32_t> points,
                                   std::span<const Vec3> normals, const Bvh& bvh, std::span<const Triangle> skin) {
    constexpr std::size_t most_probes = 64;
    std::vector<float> gaps;
    std::size_t probes = 0;
    for (std::size_t k = 0; k < points.size(); k += 1 + points.size() / most_probes, ++probes) {
        const Vec3 at = surface.points[points[k]];
        const std::optional<ClosestPoint> under = bvh.nearest(at, widest_outline);
        if (under && dot(area_normal(surface.points, skin[under->triangle]), normals[points[k]]) < 0)
            gaps.push_back(dot(under->position - at, normals[points[k]]));
    }
    if (4 * gaps.size() <= 3 * probes) return {};
    std::ranges::sort(gaps);
    return gaps[gaps.size() * 3 / 4];
}

}  // namespace

void bind_outline_shells(const Surface& surface, Weights& weights) {
    if (surface.shells.size() < 2) return;
    const std::vector<bool> inverted = inverted_shells(surface);
    float inverted_area = 0;
    for (std::size_t shell = 0; shell < inverted.size(); ++shell)
        inverted_area += inverted[shell] ? surface.shells[shell].area : 0;
    // An outline covers much of a figure. The inside of a mouth does not.
    if (inverted_area < 0.1F * surface.area) return;
    std::vector<Triangle> skin;
    std::vector<Vec3> normals(surface.points.size());
    for (const Triangle& t : surface.triangles) {
        const Vec3 normal = area_normal(surface.points, t);
        for (const std::uint32_t corner : {t.a, t.b, t.c}) normals[corner] += normal;
        if (!inverted[surface.shell_of[t.a]]) skin.push_back(t);
    }
    if (skin.empty()) return;
    std::ranges::transform(normals, normals.begin(), normalized);
    const Bvh bvh(surface.points, skin);
    const Csr<std::uint32_t> shells = indices_by_label(surface.shell_of, inverted.size());
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        const std::span<const std::uint32_t> points = shells[shell];
        const auto width = inverted[shell] ? outline_width(surface, points, normals, bvh, skin) : std::nullopt;
        parallel_each(width ? points.size() : 0, 1024, [&](std::size_t k) {
            // Between two fingers, the nearest skin may be the other's.
            const auto under = bvh.nearest(surface.points[points[k]] + normals[points[k]] * *width, widest_outline);
            if (!under) return;
            const Triangle& t = skin[under->triangle];
            WeightRow row;
            add_row(row, weights, t.a, under->barycentric.x);
            add_row(row, weights, t.b, under->barycentric.y);
            add_row(row, weights, t.c, under->barycentric.z);
            pack_row(std::move(row), weights, points[k]);
        });
    }
}

}  // namespace sinew
