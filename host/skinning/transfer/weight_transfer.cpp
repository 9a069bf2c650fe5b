// After Abdrashitov and others, "Robust Skin Weights Transfer via Weight Inpainting" (2023), except that a distant
// match is a soft constraint, so cloth that hangs between two limbs blends between them.
#include "skinning/transfer/weight_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/bvh.hpp"
#include "kernels/parallel.hpp"
#include "skinning/transfer/inpainting.hpp"
#include "skinning/transfer/shell_matching.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

// Lengths are relative to the old model's size.
constexpr float same_surface = 1e-4F;      // Nearer than this, a point is on the old mesh, whichever way it faces.
constexpr float copy_distance = 2e-3F;     // Typical remeshing error. A match this near is copied.
constexpr float match_distance = 0.1F;     // Cloth that is farther from the body follows the cloth around it.
constexpr float max_separation = 1;        // A mesh with no point this near belongs to another scene.
constexpr float max_coordinate = 1e6F;     // Beyond it, the products of lengths overflow.
constexpr float min_normal_cosine = 0.7F;  // The cosine of 45°, which allows for the facets of a coarse mesh.
constexpr float small_shell_area = 0.01F;  // Of the new mesh. A smaller shell may be a button or a buckle.
constexpr float row_tolerance = 0.1F;      // An L1 distance well above rounding error.
constexpr std::size_t transfer_points_per_task = 2048;

/// A surface that has weights.
struct SourceMesh {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    WeightRows rows;
    Bvh bvh{points, triangles};

    [[nodiscard]] ClosestPoint nearest(Vec3 point) const { return bvh.nearest(point, Box::far).value(); }
    [[nodiscard]] WeightRow row_at(const ClosestPoint& hit) const {
        return interpolate_rows(rows, triangles[hit.triangle], hit.barycentric);
    }
};

/// How a point of the new mesh relates to its closest point on the old.
struct Correspondence {
    float gap = 0;
    float facing = 0;  ///< The cosine between their normals.
};

/// In the space of `frame`, which is the old model's.
std::vector<Vec3> points_in(const BodyFrame& frame, const Mesh& mesh) {
    std::vector<Vec3> points(mesh.points.size());
    std::ranges::transform(mesh.points, points.begin(), [&](Vec3 point) { return frame.to_body(point); });
    return points;
}

std::vector<Vec3> welded_points(std::span<const Vec3> points, const Surface& surface) {
    std::vector<Vec3> welded(surface.points.size());
    for (std::size_t point = 0; point < points.size(); ++point) welded[surface.welded[point]] = points[point];
    return welded;
}

/// `points` are the surface's, in any space.
std::vector<Vec3> outward_normals(std::span<const Vec3> points, const VoxelizedMesh& shape) {
    const std::vector<Triangle>& triangles = shape.surface.triangles;
    const auto signs = outward_signs(shape.surface, shape.volume);
    std::vector<Vec3> normals(points.size());
    for (std::size_t k = 0; k < triangles.size(); ++k) {
        const Vec3 normal = normalized(area_normal(points, triangles[k])) * static_cast<float>(signs[k]);
        for (const std::uint32_t corner : {triangles[k].a, triangles[k].b, triangles[k].c}) normals[corner] += normal;
    }
    for (Vec3& normal : normals) normal = normalized(normal);
    return normals;
}

/// Also sets `rows` to the weights at the closest points.
std::vector<Correspondence> find_correspondences(const SourceMesh& source, const VoxelizedMesh& from,
                                                 const VoxelizedMesh& to, std::span<const Vec3> points,
                                                 WeightRows& rows) {
    std::vector<ClosestPoint> closest(points.size());
    parallel_each(points.size(), transfer_points_per_task,
                  [&](std::size_t point) { closest[point] = source.nearest(points[point]); });
    prefer_matching_shells(from.surface, source.points, source.triangles, to.surface, points, closest);

    const std::vector<Vec3> normals = outward_normals(points, to);
    const std::vector<std::uint32_t>& welded = from.surface.welded;
    const std::vector<Vec3> old_normals = outward_normals(welded_points(source.points, from.surface), from);
    std::vector<Correspondence> correspondences(points.size());
    parallel_each(points.size(), transfer_points_per_task, [&](std::size_t point) {
        const ClosestPoint& hit = closest[point];
        const Triangle face = source.triangles[hit.triangle];
        const Vec3 smooth = normalized(old_normals[welded[face.a]] * hit.barycentric.x +
                                       old_normals[welded[face.b]] * hit.barycentric.y +
                                       old_normals[welded[face.c]] * hit.barycentric.z);
        // The old surface may be flat or smooth shaded, so use whichever normal agrees better.
        const Vec3 flat = normalized(area_normal(source.points, face));
        const float smooth_cosine = dot(normals[point], smooth);
        const float flat_cosine = dot(normals[point], flat) * std::copysign(1.0F, dot(flat, smooth));
        correspondences[point] = {distance(points[point], hit.position),
                                  std::abs(smooth_cosine) > std::abs(flat_cosine) ? smooth_cosine : flat_cosine};
        rows[point] = source.row_at(hit);
    });
    return correspondences;
}

float stiffness_at(float gap) {
    return gap < copy_distance ? pinned : 1 / (gap * gap);
}

/// An open sheet has no outside, so each shell takes the orientation that gives it more matches.
std::vector<float> match_stiffness(std::span<const Correspondence> correspondences, const Surface& surface) {
    std::vector<int> votes(surface.shells.size());
    const auto is_similar = [](Correspondence match) {
        return match.gap < match_distance && std::abs(match.facing) > min_normal_cosine;
    };
    for (std::size_t point = 0; point < correspondences.size(); ++point) {
        if (is_similar(correspondences[point]))
            votes[surface.shell_of[point]] += correspondences[point].facing > 0 ? 1 : -1;
    }
    std::vector<float> stiffness(correspondences.size());
    for (std::size_t point = 0; point < correspondences.size(); ++point) {
        const Correspondence match = correspondences[point];
        const bool matches = is_similar(match) && (match.facing > 0) == (votes[surface.shell_of[point]] >= 0);
        stiffness[point] = matches || match.gap < same_surface ? stiffness_at(match.gap) : 0;
    }
    return stiffness;
}

/// For each point, whether its shell has no match, or is small and not on the old surface.
std::vector<bool> loose_points(std::span<const float> stiffness, const Surface& surface) {
    std::vector<float> strongest(surface.shells.size());
    for (std::size_t point = 0; point < stiffness.size(); ++point) {
        float& strength = strongest[surface.shell_of[point]];
        strength = std::max(strength, stiffness[point]);
    }
    std::vector<bool> loose(stiffness.size());
    for (std::size_t point = 0; point < stiffness.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        const bool small = surface.shells[shell].area < small_shell_area * surface.area;
        loose[point] = strongest[shell] == 0 || (small && strongest[shell] != pinned);
    }
    return loose;
}

/// A loose shell takes its weights from the nearer of the old mesh and the already weighted shells of the new one.
void transfer_to_loose_shells(Backend& backend, const std::vector<Vec3>& points, const Surface& surface,
                              std::span<const Correspondence> correspondences, const std::vector<bool>& loose,
                              WeightRows& rows) {
    if (std::find(loose.begin(), loose.end(), true) == loose.end()) return;
    std::vector<Triangle> weighted;
    std::ranges::copy_if(surface.triangles, std::back_inserter(weighted), [&](Triangle t) { return !loose[t.a]; });
    const Bvh bvh(points, weighted);
    std::vector<float> stiffness(points.size(), pinned);
    parallel_each(points.size(), transfer_points_per_task, [&](std::size_t point) {
        if (!loose[point]) return;
        const std::optional<ClosestPoint> hit = bvh.nearest(points[point], correspondences[point].gap);
        if (hit) rows[point] = interpolate_rows(rows, weighted[hit->triangle], hit->barycentric);
        stiffness[point] = stiffness_at(hit ? distance(points[point], hit->position) : correspondences[point].gap);
    });
    inpaint(backend, points, surface.triangles, stiffness, rows);
}

/// For each point of the old mesh, whether a coincident point has different weights.
std::vector<bool> split_points(const SourceMesh& source, const Surface& surface) {
    std::vector<std::size_t> last(surface.points.size());
    for (std::size_t point = 0; point < surface.welded.size(); ++point) last[surface.welded[point]] = point;
    std::vector<bool> split_welded(last.size()), split;
    for (std::size_t point = 0; point < surface.welded.size(); ++point) {
        const std::uint32_t welded_point = surface.welded[point];
        if (row_distance(source.rows[point], source.rows[last[welded_point]]) > row_tolerance)
            split_welded[welded_point] = true;
    }
    for (const std::uint32_t welded_point : surface.welded) split.push_back(split_welded[welded_point]);
    return split;
}

/// Where two rigid parts of the old mesh touch, coincident points have different rows. A new vertex there takes the row
/// of the part under its own triangle, so a seam opens only where it did in the old mesh.
void separate_touching_shells(const SourceMesh& source, const std::vector<bool>& split, const Mesh& mesh,
                              std::span<const Vec3> points, const std::vector<bool>& on_old_mesh, WeightRows& rows) {
    constexpr float nudge = 0.2F;  // Toward the centroid of the vertex's largest triangle.
    if (std::find(split.begin(), split.end(), true) == split.end()) return;
    std::vector<Vec3> centroids(points.size());
    std::vector<float> areas(points.size());
    for (const Triangle& face : mesh.triangles) {
        const float area = squared_length(area_normal(points, face));
        for (const std::uint32_t corner : {face.a, face.b, face.c}) {
            if (area <= areas[corner]) continue;
            areas[corner] = area;
            centroids[corner] = (points[face.a] + points[face.b] + points[face.c]) / 3;
        }
    }
    parallel_each(points.size(), transfer_points_per_task, [&](std::size_t point) {
        if (!on_old_mesh[point] || areas[point] == 0) return;
        const auto hit = source.bvh.nearest(lerp(points[point], centroids[point], nudge), same_surface);
        if (!hit) return;
        const Triangle face = source.triangles[hit->triangle];
        if (!split[face.a] && !split[face.b] && !split[face.c]) return;
        const Vec3 a = source.points[face.a], b = source.points[face.b], c = source.points[face.c];
        const Vec3 barycentric = closest_barycentric(points[point], a, b, c);
        if (distance(points[point], a * barycentric.x + b * barycentric.y + c * barycentric.z) > same_surface / 10)
            return;
        WeightRow own = interpolate_rows(source.rows, face, barycentric);
        if (row_distance(own, rows[point]) > row_tolerance) rows[point] = std::move(own);
    });
}

[[noreturn]] void refuse_misplaced(const Context& context) {
    context.refuse("it does not stand where the rigged model does", "Give both the same units, place and rest pose.");
}

/// The whole model at another size or place still finds matches, but on the wrong limbs. It is known by lying on the
/// old surface once their boxes coincide, which a garment does not.
void refuse_rescaled_copy(const Context& context, const SourceMesh& source, std::span<const Vec3> points) {
    constexpr std::size_t samples = 256;
    constexpr float harmless_error = 0.05F;  // At the corners of the box.
    const Box old_box = bounding_box(source.points), box = bounding_box(points);
    if (distance(box.low, old_box.low) < harmless_error && distance(box.high, old_box.high) < harmless_error) return;
    const float scale = box.longest_side() / old_box.longest_side();
    if (scale <= 0 || distance(box.size() / scale, old_box.size()) > harmless_error) return;
    std::size_t near_now = 0, near_aligned = 0;
    for (std::size_t k = 0; k < samples; ++k) {
        const Vec3 point = points[k * points.size() / samples];
        const Vec3 aligned = old_box.centre() + (point - box.centre()) / scale;
        near_now += source.bvh.nearest(point, 2 * copy_distance) ? 1 : 0;
        near_aligned += source.bvh.nearest(aligned, 2 * copy_distance) ? 1 : 0;
    }
    if (near_aligned < samples * 9 / 10 || near_now > samples / 2) return;
    if (std::abs(scale - 1) < harmless_error) refuse_misplaced(context);
    context.refuse(fmt::format("it has the rigged model's shape at {:.3g} times its size", scale),
                   "Give both the same units and size.");
}

}  // namespace

TransferredWeights transfer_weights(Context& context, const SkinnedModel& old, const VoxelizedMesh& from,
                                    const Mesh& mesh, const VoxelizedMesh& to, int influences) {
    const Surface& surface = to.surface;
    const SourceMesh source{points_in(from.surface.frame, old.mesh), old.mesh.triangles, unpack_rows(old.rig.weights)};
    const std::vector<Vec3> mesh_points = points_in(from.surface.frame, mesh);
    const std::vector<Vec3> points = welded_points(mesh_points, surface);
    if (!std::ranges::all_of(points, [](Vec3 point) { return length(point) < max_coordinate; }))
        refuse_misplaced(context);
    refuse_rescaled_copy(context, source, points);

    WeightRows rows(points.size());
    const std::vector<Correspondence> correspondences = find_correspondences(source, from, to, points, rows);
    if (std::ranges::min(correspondences, {}, &Correspondence::gap).gap > max_separation) refuse_misplaced(context);
    std::vector<float> stiffness = match_stiffness(correspondences, surface);
    const auto unmatched = static_cast<float>(std::ranges::count(stiffness, 0.0F));

    const std::vector<bool> loose = loose_points(stiffness, surface);
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (loose[point]) stiffness[point] = pinned;
    }
    inpaint(*context.backend, points, surface.triangles, stiffness, rows);
    transfer_to_loose_shells(*context.backend, points, surface, correspondences, loose, rows);

    WeightRows mesh_rows;
    std::vector<bool> on_old_mesh;
    for (const std::uint32_t point : surface.welded) {
        mesh_rows.push_back(rows[point]);
        on_old_mesh.push_back(correspondences[point].gap < same_surface);
    }
    separate_touching_shells(source, split_points(source, from.surface), mesh, mesh_points, on_old_mesh, mesh_rows);
    return {pack_rows(mesh_rows, influences), 1 - unmatched / static_cast<float>(points.size())};
}

}  // namespace sinew
