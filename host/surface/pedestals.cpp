#include "surface/pedestals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/descending.hpp"
#include "core/rotation.hpp"
#include "kernels/corner_batch.hpp"
#include "kernels/disjoint_sets.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// Relative to the figure's height squared: a disc a quarter as wide as the figure is tall. Two large shoes cover less.
constexpr float min_top_area = 0.05F;
constexpr float min_figure_height = 0.15F;  // Of the whole height.
constexpr float broad_ratio = 0.3F;         // Height over width.

/// The mesh in a space where +Y is up, and the longest side about 1.
struct UprightMesh {
    const Mesh& mesh;
    const Surface& surface;
    Vec3 side, up, front;
    std::vector<Box> shells;
    std::vector<bool> significant;  ///< For each shell: false for debris.
    Box box;

    [[nodiscard]] Vec3 upright(Vec3 world) const {
        const Vec3 offset = (world - surface.frame.origin) / surface.frame.length;
        return {dot(offset, side), dot(offset, up), dot(offset, front)};
    }
    [[nodiscard]] Vec3 at(std::uint32_t point) const { return upright(mesh.points[point]); }
    [[nodiscard]] std::uint32_t shell_of(std::uint32_t point) const { return surface.shell_of[surface.welded[point]]; }
};

float footprint(const Box& box) {
    return box.empty() ? 0 : box.size().x * box.size().z;
}

bool is_within_footprint(Vec3 point, const Box& box) {
    return point.x >= box.low.x && point.x <= box.high.x && point.z >= box.low.z && point.z <= box.high.z;
}

bool is_broad(const Box& box) {
    return box.size().y < broad_ratio * std::min(box.size().x, box.size().z);
}

UprightMesh upright_mesh(const Mesh& mesh, const Surface& surface, Vec3 up) {
    const Vec3 side{up.y, up.z, up.x};
    UprightMesh view{mesh, surface, side, up, cross(side, up), std::vector<Box>(surface.shells.size())};
    for (std::uint32_t point = 0; point < mesh.points.size();) {
        const std::uint32_t shell = view.shell_of(point);
        Box box = view.shells[shell];
        for (; point < mesh.points.size() && view.shell_of(point) == shell; ++point) box.add(mesh.points[point]);
        view.shells[shell] = box;
    }
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        // The axes are the world's in another order, so a box stays a box.
        const Box world = std::exchange(view.shells[shell], {});
        for (const Vec3 corner : {world.low, world.high}) view.shells[shell].add(view.upright(corner));
        view.significant.push_back(!surface.shells[shell].stray);
        if (view.significant[shell]) view.box.add(view.shells[shell]);
    }
    // On a very wide ground plane, the whole figure is marked as stray, so restore it.
    const Box ground = view.box;
    if (ground.size().y > 0.03F * ground.longest_side()) return view;
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        const Box& box = view.shells[shell];
        if (surface.shells[shell].area == 0 || !is_within_footprint(box.centre(), ground) || box.high.y < ground.high.y)
            continue;
        if (box.low.y > ground.high.y + 0.03F * ground.longest_side()) continue;
        view.significant[shell] = true;
        view.box.add(box);
    }
    return view;
}

struct HorizontalFace {
    Triangle corners;
    float height, area;
};

struct ClassifiedFaces {
    std::vector<HorizontalFace> level;         ///< From the highest to the lowest.
    std::vector<std::array<Vec3, 3>> outline;  ///< Every large triangle, and a sample of the small ones.
};

ClassifiedFaces classify_faces(const UprightMesh& view) {
    constexpr float horizontal_cosine = 0.985F;  // 10 degrees.
    constexpr std::size_t triangles_per_task = 32768, samples = 4000;
    const std::vector<Triangle>& triangles = view.mesh.triangles;
    const std::size_t stride = triangles.size() / samples + 1;
    const float scale = 1 / view.surface.frame.length, large = 2 * view.surface.area / samples;
    std::vector<ClassifiedFaces> ranges((triangles.size() + triangles_per_task - 1) / triangles_per_task);
    parallel_each(ranges.size(), 1, [&, scale, large, up = view.up](std::size_t range) {
        const std::size_t begin = range * triangles_per_task,
                          end = std::min(triangles.size(), begin + triangles_per_task);
        std::size_t next_sample = begin;
        each_corner_batch(
            view.mesh.points.data(), triangles, begin, end, [&](std::size_t first, const CornerBatch& of) {
                constexpr int level = 1, sampled = 2;
                Batch<float> upward;
                Batch<int> kinds;
                for (std::size_t k = 0; k < of.size; ++k) {
                    const Vec3 normal = cross((of.b[k] - of.a[k]) * scale, (of.c[k] - of.a[k]) * scale);
                    upward[k] = dot(normal, up);
                    const float squared = squared_length(normal);
                    kinds[k] = (upward[k] * upward[k] > horizontal_cosine * horizontal_cosine * squared ? level : 0) |
                               (squared > large * large ? sampled : 0);
                }
                for (; next_sample < first + of.size; next_sample += stride) kinds[next_sample - first] |= sampled;
                for (std::size_t k = 0; k < of.size; ++k) {
                    const Triangle& t = triangles[first + k];
                    if (kinds[k] == 0 || !view.significant[view.shell_of(t.a)]) continue;
                    const std::array at{view.upright(of.a[k]), view.upright(of.b[k]), view.upright(of.c[k])};
                    if ((kinds[k] & sampled) != 0) ranges[range].outline.push_back(at);
                    if ((kinds[k] & level) != 0)
                        ranges[range].level.push_back({t, (at[0].y + at[1].y + at[2].y) / 3, std::abs(upward[k]) / 2});
                }
            });
    });
    ClassifiedFaces faces;
    for (const ClassifiedFaces& range : ranges) {
        faces.level.insert(faces.level.end(), range.level.begin(), range.level.end());
        faces.outline.insert(faces.outline.end(), range.outline.begin(), range.outline.end());
    }
    faces.level = descending(faces.level, &HorizontalFace::height);
    return faces;
}

/// The faces of the largest connected patch.
std::vector<HorizontalFace> largest_patch(const Surface& surface, std::span<const HorizontalFace> faces) {
    DisjointSets patches(faces.size());
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::uint32_t, std::uint32_t> first_face(2 * faces.size(), &memory);
    for (std::uint32_t k = 0; k < faces.size(); ++k) {
        for (const std::uint32_t corner : {faces[k].corners.a, faces[k].corners.b, faces[k].corners.c}) {
            patches.join(k, first_face.try_emplace(surface.welded[corner], k).first->second);
        }
    }
    std::vector<float> areas(faces.size());
    for (std::uint32_t k = 0; k < faces.size(); ++k) areas[patches.root(k)] += faces[k].area;
    const auto largest = static_cast<std::uint32_t>(std::ranges::max_element(areas) - areas.begin());
    std::vector<HorizontalFace> patch;
    for (std::uint32_t k = 0; k < faces.size(); ++k) {
        if (patches.root(k) == largest) patch.push_back(faces[k]);
    }
    return patch;
}

/// The box of the model between two heights. A triangle that crosses the slab counts where it does.
Box slab_box(const ClassifiedFaces& faces, float low, float high) {
    Box box;
    for (const std::array<Vec3, 3>& corners : faces.outline) {
        const auto [a, b, c] = corners;
        if (std::max(low - std::max({a.y, b.y, c.y}), std::min({a.y, b.y, c.y}) - high) > 0) continue;
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 from = corners[k], to = corners[(k + 1) % 3];
            if (std::max(from.y, to.y) < low || std::min(from.y, to.y) > high) continue;
            box.add(from.y == to.y ? from : lerp(from, to, (std::clamp(from.y, low, high) - from.y) / (to.y - from.y)));
        }
    }
    return box;
}

/// The base under this band of faces, if the band is connected, wider than what rests on it, and about as wide as the
/// base's bottom.
std::optional<Base> base_under(const UprightMesh& view, const ClassifiedFaces& faces,
                               std::span<const HorizontalFace> band, float area) {
    const std::vector<HorizontalFace> patch = largest_patch(view.surface, band);
    Box top;
    float patch_area = 0;
    for (const HorizontalFace& face : patch) {
        for (const std::uint32_t corner : {face.corners.a, face.corners.b, face.corners.c}) top.add(view.at(corner));
        patch_area += face.area;
    }
    const float figure_height = view.box.high.y - top.high.y, level = top.high.y + 0.004F * figure_height;
    // A thin slab has both its horizontal faces in one band.
    if (patch_area < 0.45F * area || patch_area < min_top_area * figure_height * figure_height) return {};
    if (patch_area < 0.45F * footprint(top)) return {};
    const Box feet = slab_box(faces, level + 0.01F * figure_height, level + 0.05F * figure_height);
    if (!feet.empty() && (footprint(feet) > 0.85F * footprint(top) || !is_within_footprint(feet.centre(), top)))
        return {};
    const float floor = view.box.low.y;
    if (footprint(slab_box(faces, floor, floor + 0.1F * (level - floor))) < 0.6F * footprint(top)) return {};

    const std::uint32_t base_shell = view.shell_of(patch.front().corners.a);
    top.low.y = floor;
    Base base{std::vector<bool>(view.mesh.points.size()), is_broad(top),
              view.shells[base_shell].high.y > level + figure_height / 10};
    for (std::uint32_t point = 0; point < base.points.size(); ++point) {
        const std::uint32_t shell = view.shell_of(point);
        // Feet that are separate shells may penetrate the base slightly.
        base.points[point] =
            shell == base_shell ? !base.fused || view.at(point).y <= level : view.shells[shell].high.y <= level;
    }
    return base;
}

/// From the highest down.
std::vector<Base> flat_topped_bases(const UprightMesh& view) {
    constexpr float band = 0.02F;  // Of the figure's height.
    constexpr std::size_t max_bases = 3;
    const ClassifiedFaces all = classify_faces(view);
    const std::vector<HorizontalFace>& faces = all.level;
    std::vector<Base> bases;
    double area = 0;
    for (std::size_t first = 0, end = 0; first < faces.size() && bases.size() < max_bases;) {
        const float figure_height = view.box.high.y - faces[first].height;
        while (end < faces.size() && faces[end].height >= faces[first].height - band * figure_height) {
            area += faces[end++].area;
        }
        if (figure_height < min_figure_height * view.box.size().y ||
            area < min_top_area * figure_height * figure_height) {
            area -= faces[first++].area;
            if (end < first) std::tie(end, area) = std::pair(first, 0.0);
            continue;
        }
        // The band has only just reached the top face, so extend it downward by half its height.
        const float lowest_face = faces[end - 1].height - band * figure_height / 2;
        while (end < faces.size() && faces[end].height >= lowest_face) area += faces[end++].area;
        if (auto base = base_under(view, all, std::span(faces).subspan(first, end - first), static_cast<float>(area))) {
            bases.push_back(std::move(*base));
        }
        std::tie(first, area) = std::pair(end, 0.0);
    }
    return bases;
}

std::optional<Base> shell_base(const UprightMesh& view) {
    constexpr float max_penetration = 0.2F;  // Of the figure's height.
    std::size_t lowest_shell = view.shells.size();
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        if (view.significant[shell] && view.shells[shell].low.y == view.box.low.y) lowest_shell = shell;
    }
    Box rest;
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        if (view.significant[shell] && shell != lowest_shell) rest.add(view.shells[shell]);
    }
    if (rest.empty() || lowest_shell == view.shells.size()) return {};
    const Box& box = view.shells[lowest_shell];
    const float figure_height = rest.size().y;
    if (rest.high.y - box.high.y < min_figure_height * view.box.size().y || !is_within_footprint(rest.centre(), box) ||
        box.high.y > rest.low.y + max_penetration * figure_height || rest.low.y < box.centre().y ||
        footprint(box) < 1.5F * min_top_area * figure_height * figure_height) {
        return {};
    }
    Base base{std::vector<bool>(view.mesh.points.size()), is_broad(box)};
    for (std::uint32_t point = 0; point < base.points.size(); ++point) {
        base.points[point] = view.shell_of(point) == lowest_shell;
    }
    return base;
}

}  // namespace

std::vector<Base> find_bases(const Mesh& mesh, const Surface& surface, Vec3 up) {
    const UprightMesh view = upright_mesh(mesh, surface, up);
    std::vector<Base> bases = flat_topped_bases(view);
    if (std::optional<Base> base = shell_base(view)) bases.push_back(std::move(*base));
    bases.erase(std::ranges::unique(bases, {}, &Base::points).begin(), bases.end());
    return bases;
}

}  // namespace sinew
