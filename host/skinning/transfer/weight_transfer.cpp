// After Abdrashitov and others, "Robust Skin Weights Transfer via Weight Inpainting" (2023), except that a match at a
// distance is a pull and not a copy. Cloth that hangs between two limbs then blends from one to the other.
#include "skinning/transfer/weight_transfer.hpp"

#include <algorithm>

#include "core/bvh.hpp"
#include "kernels/parallel.hpp"
#include "skinning/transfer/counterparts.hpp"
#include "skinning/transfer/inpainting.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

// Lengths are in sizes of the old model.
constexpr float same_surface = 1e-4F;  // Nearer than this, a point is on the old mesh, whichever way it faces.
constexpr float copy_reach = 2e-3F;    // What remeshing moves a surface by. A match this near is copied.
constexpr float match_reach = 0.1F;    // Cloth that is farther from the body follows the cloth around it.
constexpr float out_of_reach = 1;      // A mesh with no point this near belongs to another scene.
constexpr float too_far = 1e6F;        // Beyond it, the products of lengths overflow.
constexpr float like_normals = 0.7F;   // The cosine of 45°, which allows for the facets of a coarse mesh.
constexpr float trinket_area = 0.01F;  // The share of the new mesh below which a shell may be a button or a buckle.
constexpr float other_part = 0.1F;     // A distance between rows that rounding does not reach.
constexpr std::size_t points_a_task = 2048;

/// A surface that has weights.
struct Donor {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    WeightRows rows;
    Bvh tree{points, triangles};

    [[nodiscard]] ClosestPoint nearest(Vec3 point) const { return tree.nearest(point, Box::far).value(); }
    [[nodiscard]] WeightRow row_at(const ClosestPoint& foot) const {
        return interpolate_rows(rows, triangles[foot.triangle], foot.barycentric);
    }
};

/// What the old mesh offers one point of the new one.
struct Offer {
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

Vec3 face_normal(std::span<const Vec3> points, Triangle face) {
    return cross(points[face.b] - points[face.a], points[face.c] - points[face.a]);
}

/// `points` are the surface's, in any space.
std::vector<Vec3> outward_normals(std::span<const Vec3> points, const PreparedMesh& shape) {
    const std::vector<Triangle>& triangles = shape.surface.triangles;
    const auto signs = outward_signs(shape.surface, shape.volume);
    std::vector<Vec3> normals(points.size());
    for (std::size_t k = 0; k < triangles.size(); ++k) {
        const Vec3 normal = normalized(face_normal(points, triangles[k])) * static_cast<float>(signs[k]);
        for (const std::uint32_t corner : {triangles[k].a, triangles[k].b, triangles[k].c}) normals[corner] += normal;
    }
    for (Vec3& normal : normals) normal = normalized(normal);
    return normals;
}

/// Also gives each point the weights of the nearest place on the old mesh.
std::vector<Offer> find_offers(const Donor& donor, const PreparedMesh& from, const PreparedMesh& to,
                               std::span<const Vec3> points, WeightRows& rows) {
    std::vector<ClosestPoint> feet(points.size());
    parallel_each(points.size(), points_a_task, [&](std::size_t point) { feet[point] = donor.nearest(points[point]); });
    prefer_counterparts(from.surface, donor.points, donor.triangles, to.surface, points, feet);

    const std::vector<Vec3> normals = outward_normals(points, to);
    const std::vector<std::uint32_t>& welded = from.surface.welded;
    const std::vector<Vec3> old_normals = outward_normals(welded_points(donor.points, from.surface), from);
    std::vector<Offer> offers(points.size());
    parallel_each(points.size(), points_a_task, [&](std::size_t point) {
        const ClosestPoint& foot = feet[point];
        const Triangle face = donor.triangles[foot.triangle];
        const Vec3 smooth = normalized(old_normals[welded[face.a]] * foot.barycentric.x +
                                       old_normals[welded[face.b]] * foot.barycentric.y +
                                       old_normals[welded[face.c]] * foot.barycentric.z);
        // The old surface may be meant as facets or as a curve, so the normal that agrees better counts.
        const Vec3 flat = normalized(face_normal(donor.points, face));
        const float as_curve = dot(normals[point], smooth);
        const float as_facet = dot(normals[point], flat) * std::copysign(1.0F, dot(flat, smooth));
        offers[point] = {distance(points[point], foot.position),
                         std::abs(as_curve) > std::abs(as_facet) ? as_curve : as_facet};
        rows[point] = donor.row_at(foot);
    });
    return offers;
}

float pull_across(float gap) {
    return gap < copy_reach ? pinned : 1 / (gap * gap);
}

/// A sheet of cloth has no outside of its own, so each shell faces whichever way gives it more matches.
std::vector<float> pulls_of(std::span<const Offer> offers, const Surface& surface) {
    std::vector<int> votes(surface.shells.size());
    const auto is_like = [](Offer offer) { return offer.gap < match_reach && std::abs(offer.facing) > like_normals; };
    for (std::size_t point = 0; point < offers.size(); ++point) {
        if (is_like(offers[point])) votes[surface.shell_of[point]] += offers[point].facing > 0 ? 1 : -1;
    }
    std::vector<float> pulls(offers.size());
    for (std::size_t point = 0; point < offers.size(); ++point) {
        const Offer offer = offers[point];
        const bool matches = is_like(offer) && (offer.facing > 0) == (votes[surface.shell_of[point]] >= 0);
        pulls[point] = matches || offer.gap < same_surface ? pull_across(offer.gap) : 0;
    }
    return pulls;
}

/// For each point, whether its shell has no match, or is a trinket that is not part of the old surface.
std::vector<bool> loose_points(std::span<const float> pulls, const Surface& surface) {
    std::vector<float> strongest(surface.shells.size());
    for (std::size_t point = 0; point < pulls.size(); ++point) {
        float& pull = strongest[surface.shell_of[point]];
        pull = std::max(pull, pulls[point]);
    }
    std::vector<bool> loose(pulls.size());
    for (std::size_t point = 0; point < pulls.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        const bool trinket = surface.shells[shell].area < trinket_area * surface.area;
        loose[point] = strongest[shell] == 0 || (trinket && strongest[shell] != pinned);
    }
    return loose;
}

/// A loose shell follows what is nearest: the old mesh, or a shell of the new one that has its weights by now.
void settle_loose(Backend& backend, const std::vector<Vec3>& points, const Surface& surface,
                  std::span<const Offer> offers, const std::vector<bool>& loose, WeightRows& rows) {
    if (std::find(loose.begin(), loose.end(), true) == loose.end()) return;
    std::vector<Triangle> settled;
    std::ranges::copy_if(surface.triangles, std::back_inserter(settled), [&](Triangle t) { return !loose[t.a]; });
    const Bvh tree(points, settled);
    std::vector<float> pulls(points.size(), pinned);
    parallel_each(points.size(), points_a_task, [&](std::size_t point) {
        if (!loose[point]) return;
        const std::optional<ClosestPoint> foot = tree.nearest(points[point], offers[point].gap);
        if (foot) rows[point] = interpolate_rows(rows, settled[foot->triangle], foot->barycentric);
        pulls[point] = pull_across(foot ? distance(points[point], foot->position) : offers[point].gap);
    });
    inpaint(backend, points, surface.triangles, pulls, rows);
}

/// For each point of the old mesh, whether another in the same place has other weights.
std::vector<bool> torn_points(const Donor& donor, const Surface& surface) {
    std::vector<std::size_t> last(surface.points.size());
    for (std::size_t point = 0; point < surface.welded.size(); ++point) last[surface.welded[point]] = point;
    std::vector<bool> torn_places(last.size()), torn;
    for (std::size_t point = 0; point < surface.welded.size(); ++point) {
        const std::uint32_t place = surface.welded[point];
        if (row_distance(donor.rows[point], donor.rows[last[place]]) > other_part) torn_places[place] = true;
    }
    for (const std::uint32_t place : surface.welded) torn.push_back(torn_places[place]);
    return torn;
}

/// Where two parts of the old mesh meet, as a robot's do, one place has two rows. A vertex there takes the row of the
/// part that its own triangle lies on, so a seam opens only where the old mesh has it open.
void part_touching_shells(const Donor& donor, const std::vector<bool>& torn, const Mesh& mesh,
                          std::span<const Vec3> points, const std::vector<bool>& on_old_mesh, WeightRows& rows) {
    constexpr float nudge = 0.2F;  // Of the way to the middle of the vertex's largest triangle.
    if (std::find(torn.begin(), torn.end(), true) == torn.end()) return;
    std::vector<Vec3> middles(points.size());
    std::vector<float> areas(points.size());
    for (const Triangle& face : mesh.triangles) {
        const float area = squared_length(face_normal(points, face));
        for (const std::uint32_t corner : {face.a, face.b, face.c}) {
            if (area <= areas[corner]) continue;
            areas[corner] = area;
            middles[corner] = (points[face.a] + points[face.b] + points[face.c]) / 3;
        }
    }
    parallel_each(points.size(), points_a_task, [&](std::size_t point) {
        if (!on_old_mesh[point] || areas[point] == 0) return;
        const auto foot = donor.tree.nearest(lerp(points[point], middles[point], nudge), same_surface);
        if (!foot) return;
        const Triangle face = donor.triangles[foot->triangle];
        if (!torn[face.a] && !torn[face.b] && !torn[face.c]) return;
        const Vec3 a = donor.points[face.a], b = donor.points[face.b], c = donor.points[face.c];
        const Vec3 shares = closest_barycentric(points[point], a, b, c);
        if (distance(points[point], a * shares.x + b * shares.y + c * shares.z) > same_surface / 10) return;
        WeightRow own = interpolate_rows(donor.rows, face, shares);
        if (row_distance(own, rows[point]) > other_part) rows[point] = std::move(own);
    });
}

[[noreturn]] void refuse_misplaced(const Context& context) {
    context.refuse("it does not stand where the rigged model does", "Give both the same units, place and rest pose.");
}

}  // namespace

TransferredWeights transfer_weights(Context& context, const PreparedMesh& from, const Weights& weights,
                                    const PreparedMesh& to, int influences) {
    const Surface& surface = to.surface;
    const Donor donor{points_in(from.surface.frame, from.mesh), from.mesh.triangles, unpack_rows(weights)};
    const std::vector<Vec3> mesh_points = points_in(from.surface.frame, to.mesh);
    const std::vector<Vec3> points = welded_points(mesh_points, surface);
    if (!std::ranges::all_of(points, [](Vec3 point) { return length(point) < too_far; })) refuse_misplaced(context);

    WeightRows rows(points.size());
    const std::vector<Offer> offers = find_offers(donor, from, to, points, rows);
    if (std::ranges::min(offers, {}, &Offer::gap).gap > out_of_reach) refuse_misplaced(context);
    std::vector<float> pulls = pulls_of(offers, surface);
    const auto unmatched = static_cast<float>(std::ranges::count(pulls, 0.0F));

    const std::vector<bool> loose = loose_points(pulls, surface);
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (loose[point]) pulls[point] = pinned;
    }
    inpaint(*context.backend, points, surface.triangles, pulls, rows);
    settle_loose(*context.backend, points, surface, offers, loose, rows);

    WeightRows mesh_rows;
    std::vector<bool> on_old_mesh;
    for (const std::uint32_t point : surface.welded) {
        mesh_rows.push_back(rows[point]);
        on_old_mesh.push_back(offers[point].gap < same_surface);
    }
    part_touching_shells(donor, torn_points(donor, from.surface), to.mesh, mesh_points, on_old_mesh, mesh_rows);
    return {pack_rows(mesh_rows, influences), 1 - unmatched / static_cast<float>(points.size())};
}

}  // namespace sinew
