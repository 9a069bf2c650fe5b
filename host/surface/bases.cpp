#include "surface/bases.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/disjoint_sets.hpp"
#include "core/rotation.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// In squares of the standing part's height: a disc a quarter as wide as the figure is tall. Two big shoes have less.
constexpr float least_top = 0.05F;
constexpr float least_standing = 0.15F;  // Of the whole height.
constexpr float broad_ratio = 0.3F;      // Height over width.

/// The mesh in a space where +Y is up, and the longest side about 1.
struct Upright {
    const Mesh& mesh;
    const Surface& surface;
    Vec3 side, up, front;
    std::vector<Box> shells;
    std::vector<bool> counts;  ///< For each shell: it is no debris.
    Box box;

    [[nodiscard]] Vec3 at(std::uint32_t point) const {
        const Vec3 offset = (mesh.points[point] - surface.frame.origin) / surface.frame.length;
        return {dot(offset, side), dot(offset, up), dot(offset, front)};
    }
    [[nodiscard]] std::uint32_t shell_of(std::uint32_t point) const { return surface.shell_of[surface.welded[point]]; }
};

float footprint(const Box& box) {
    return box.empty() ? 0 : box.size().x * box.size().z;
}

bool lies_over(Vec3 point, const Box& box) {
    return point.x >= box.low.x && point.x <= box.high.x && point.z >= box.low.z && point.z <= box.high.z;
}

bool is_broad(const Box& box) {
    return box.size().y < broad_ratio * std::min(box.size().x, box.size().z);
}

Upright upright_view(const Mesh& mesh, const Surface& surface, Vec3 up) {
    const Vec3 side{up.y, up.z, up.x};
    Upright view{mesh, surface, side, up, cross(side, up), std::vector<Box>(surface.shells.size())};
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        view.shells[view.shell_of(point)].add(view.at(point));
    }
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        view.counts.push_back(!surface.shells[shell].stray);
        if (view.counts[shell]) view.box.add(view.shells[shell]);
    }
    // On a wide enough ground, the whole figure passes for specks.
    const Box ground = view.box;
    if (ground.size().y > 0.03F * ground.longest_side()) return view;
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        const Box& box = view.shells[shell];
        if (surface.shells[shell].area == 0 || !lies_over(box.centre(), ground) || box.high.y < ground.high.y) continue;
        if (box.low.y > ground.high.y + 0.03F * ground.longest_side()) continue;
        view.counts[shell] = true;
        view.box.add(box);
    }
    return view;
}

struct LevelFace {
    Triangle corners;
    float height, area;
};

struct Faces {
    std::vector<LevelFace> level;              ///< From the highest to the lowest.
    std::vector<std::array<Vec3, 3>> outline;  ///< Every large triangle, and a sample of the small ones.
};

Faces sort_faces(const Upright& view) {
    constexpr float level_cosine = 0.985F;  // 10 degrees.
    constexpr std::size_t per_range = 32768, samples = 4000;
    const std::vector<Triangle>& triangles = view.mesh.triangles;
    const std::size_t stride = triangles.size() / samples + 1;
    const float scale = 1 / view.surface.frame.length, large = 2 * view.surface.area / samples;
    std::vector<Faces> ranges((triangles.size() + per_range - 1) / per_range);
    parallel_each(ranges.size(), 1, [&](std::size_t range) {
        const std::size_t past = std::min(triangles.size(), (range + 1) * per_range);
        for (std::size_t k = range * per_range, next_sample = k; k < past; ++k) {
            const Triangle& t = triangles[k];
            const Vec3 a = view.mesh.points[t.a];
            const Vec3 normal = cross((view.mesh.points[t.b] - a) * scale, (view.mesh.points[t.c] - a) * scale);
            const float rise = dot(normal, view.up);
            const bool level = rise * rise > level_cosine * level_cosine * squared_length(normal);
            const bool sampled = k == next_sample || squared_length(normal) > large * large;
            if (k == next_sample) next_sample += stride;
            if (!(level || sampled) || !view.counts[view.shell_of(t.a)]) continue;
            const std::array at{view.at(t.a), view.at(t.b), view.at(t.c)};
            if (level) ranges[range].level.push_back({t, (at[0].y + at[1].y + at[2].y) / 3, std::abs(rise) / 2});
            if (sampled) ranges[range].outline.push_back(at);
        }
    });
    Faces faces;
    for (const Faces& range : ranges) {
        faces.level.insert(faces.level.end(), range.level.begin(), range.level.end());
        faces.outline.insert(faces.outline.end(), range.outline.begin(), range.outline.end());
    }
    std::ranges::stable_sort(faces.level, std::greater{}, &LevelFace::height);
    return faces;
}

/// The faces of the largest connected patch.
std::vector<LevelFace> largest_patch(const Surface& surface, std::span<const LevelFace> faces) {
    DisjointSets patches(faces.size());
    std::unordered_map<std::uint32_t, std::uint32_t> first_face;
    for (std::uint32_t k = 0; k < faces.size(); ++k) {
        for (const std::uint32_t corner : {faces[k].corners.a, faces[k].corners.b, faces[k].corners.c}) {
            patches.join(k, first_face.try_emplace(surface.welded[corner], k).first->second);
        }
    }
    std::vector<float> areas(faces.size());
    for (std::uint32_t k = 0; k < faces.size(); ++k) areas[patches.root(k)] += faces[k].area;
    const auto largest = static_cast<std::uint32_t>(std::ranges::max_element(areas) - areas.begin());
    std::vector<LevelFace> patch;
    for (std::uint32_t k = 0; k < faces.size(); ++k) {
        if (patches.root(k) == largest) patch.push_back(faces[k]);
    }
    return patch;
}

/// The box of the model between two heights. A triangle that crosses the slab counts where it does.
Box slab_box(const Faces& faces, float low, float high) {
    Box box;
    for (const std::array<Vec3, 3>& corners : faces.outline) {
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 from = corners[k], to = corners[(k + 1) % 3];
            if (std::max(from.y, to.y) < low || std::min(from.y, to.y) > high) continue;
            box.add(from.y == to.y ? from : lerp(from, to, (std::clamp(from.y, low, high) - from.y) / (to.y - from.y)));
        }
    }
    return box;
}

/// The base whose top is this band of faces, if it is in one piece, wider than what touches it, and as wide at its
/// foot.
std::optional<Base> base_under(const Upright& view, const Faces& faces, std::span<const LevelFace> band, float area) {
    const std::vector<LevelFace> patch = largest_patch(view.surface, band);
    Box top;
    float patch_area = 0;
    for (const LevelFace& face : patch) {
        for (const std::uint32_t corner : {face.corners.a, face.corners.b, face.corners.c}) top.add(view.at(corner));
        patch_area += face.area;
    }
    const float standing = view.box.high.y - top.high.y, level = top.high.y + 0.004F * standing;
    // A thin slab has two level faces in one band.
    if (patch_area < 0.45F * area || patch_area < least_top * standing * standing) return {};
    if (patch_area < 0.45F * footprint(top)) return {};
    const Box feet = slab_box(faces, level + 0.01F * standing, level + 0.05F * standing);
    if (!feet.empty() && (footprint(feet) > 0.85F * footprint(top) || !lies_over(feet.centre(), top))) return {};
    const float floor = view.box.low.y;
    if (footprint(slab_box(faces, floor, floor + 0.1F * (level - floor))) < 0.6F * footprint(top)) return {};

    const std::uint32_t own = view.shell_of(patch.front().corners.a);
    top.low.y = floor;
    Base base{std::vector<bool>(view.mesh.points.size()), is_broad(top),
              view.shells[own].high.y > level + standing / 10};
    for (std::uint32_t point = 0; point < base.points.size(); ++point) {
        const std::uint32_t shell = view.shell_of(point);
        // Feet of their own may sink a little into it.
        base.points[point] =
            shell == own ? !base.fused || view.at(point).y <= level : view.shells[shell].high.y <= level;
    }
    return base;
}

/// From the highest down.
std::vector<Base> level_bases(const Upright& view) {
    constexpr float band = 0.02F;  // Of the standing part's height.
    constexpr std::size_t most_bases = 3;
    const Faces all = sort_faces(view);
    const std::vector<LevelFace>& faces = all.level;
    std::vector<Base> bases;
    double area = 0;
    for (std::size_t first = 0, past = 0; first < faces.size() && bases.size() < most_bases;) {
        const float standing = view.box.high.y - faces[first].height;
        while (past < faces.size() && faces[past].height >= faces[first].height - band * standing) {
            area += faces[past++].area;
        }
        if (standing < least_standing * view.box.size().y || area < least_top * standing * standing) {
            area -= faces[first++].area;
            if (past < first) std::tie(past, area) = std::pair(first, 0.0);
            continue;
        }
        // The band has only just reached the top, so it is let down by half.
        const float lowest_face = faces[past - 1].height - band * standing / 2;
        while (past < faces.size() && faces[past].height >= lowest_face) area += faces[past++].area;
        if (auto base =
                base_under(view, all, std::span(faces).subspan(first, past - first), static_cast<float>(area))) {
            bases.push_back(std::move(*base));
        }
        std::tie(first, area) = std::pair(past, 0.0);
    }
    return bases;
}

std::optional<Base> shell_base(const Upright& view) {
    constexpr float deepest_sinking = 0.2F;  // Of the standing part's height.
    std::size_t lowest_shell = view.shells.size();
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        if (view.counts[shell] && view.shells[shell].low.y == view.box.low.y) lowest_shell = shell;
    }
    Box rest;
    for (std::size_t shell = 0; shell < view.shells.size(); ++shell) {
        if (view.counts[shell] && shell != lowest_shell) rest.add(view.shells[shell]);
    }
    if (rest.empty() || lowest_shell == view.shells.size()) return {};
    const Box& box = view.shells[lowest_shell];
    const float standing = rest.size().y;
    if (rest.high.y - box.high.y < least_standing * view.box.size().y || !lies_over(rest.centre(), box) ||
        box.high.y > rest.low.y + deepest_sinking * standing || rest.low.y < box.centre().y ||
        footprint(box) < 1.5F * least_top * standing * standing) {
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
    const Upright view = upright_view(mesh, surface, up);
    std::vector<Base> bases = level_bases(view);
    if (std::optional<Base> base = shell_base(view)) bases.push_back(std::move(*base));
    bases.erase(std::ranges::unique(bases, {}, &Base::points).begin(), bases.end());
    return bases;
}

}  // namespace sinew
