// A mirror plane contains the centroid and is normal to a principal axis, so the candidates are those axes and the
// file's own. An accessory such as a sword tilts the principal axes, so the best candidates are refined by iterative
// closest points. mirror_scoring.hpp says what a team is.
#pragma once

#include "kernels/frame/mirror_scoring.hpp"
#include "kernels/frame/moments.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// What a team shares while it searches.
struct MirrorCandidates {
    static constexpr int sweep_steps = 18;  ///< In half a turn.

    MirrorPlane planes[3 + 3 * sweep_steps];
    int count = 0;
    Vec3 centroid;

    SINEW_HD void list(const SurfaceMoments& moments) {
        count = 0;
        centroid = moments.centroid;
        add({1, 0, 0});
        add({0, 0, 1});
        add({0, 1, 0});
        add(moments.a.direction);
        add(moments.b.direction);
        add(moments.c.direction);
        sweep(moments.b, moments.c);
        sweep(moments.c, moments.a);
        sweep(moments.a, moments.b);
    }

private:
    SINEW_HD void add(Vec3 normal) {
        for (int k = 0; k < count; ++k) {
            if (fabsf(dot(normal, planes[k].normal)) > 0.9995F) return;
        }
        planes[count++] = {normal, dot(normal, centroid)};
    }

    /// Two axes of about the same variance are arbitrary within their plane.
    SINEW_HD void sweep(const PrincipalAxis& p, const PrincipalAxis& q) {
        if (!(fabs(p.variance - q.variance) < 0.15 * (p.variance + q.variance))) return;
        constexpr float cosine = 0.98480775F, sine = 0.17364818F;  // Of one step.
        Vec3 turn{1, 0, 0};
        for (int step = 1; step < sweep_steps; ++step) {
            turn = {turn.x * cosine - turn.y * sine, turn.x * sine + turn.y * cosine, 0};
            add(normalized(p.direction * turn.x + q.direction * turn.y));
        }
    }
};

/// With priors: models are seldom stored on their side, and X is the conventional mirror axis.
SINEW_HD inline float rating_of(const MirrorPlane& plane) {
    return plane.closeness - 0.1F * plane.normal.y * plane.normal.y + 0.02F * plane.normal.x * plane.normal.x;
}

template <typename Team>
SINEW_HD void score_candidates(const Team& team, const MirrorScorer& scorer, MirrorCandidates& candidates) {
    constexpr float found_symmetry = 0.85F;
    constexpr int reach = 8;  // In steps of the tolerance.
    for (int k = 0; k < candidates.count; ++k) {
        const MirrorPlane given = candidates.planes[k];
        MirrorPlane best = scorer.scored(team, given.normal, given.offset);
        // First the box's centre, which a one-sided accessory moves less than the centroid. With a limb missing,
        // neither is near the mirror plane, so it is searched for.
        const bool upright = fabsf(given.normal.x) == 1 || fabsf(given.normal.z) == 1;
        for (int step = -reach - 1; upright && step <= reach; ++step) {
            if (step >= -reach && fmaxf(best.symmetry, candidates.planes[0].symmetry) >= found_symmetry) break;
            const float offset = step < -reach ? 0 : given.offset + static_cast<float>(step) * mirror_tolerance;
            const MirrorPlane shifted = scorer.scored(team, given.normal, offset);
            if (rating_of(shifted) > rating_of(best)) best = shifted;
        }
        team.once([&] { candidates.planes[k] = best; });
    }
}

/// The candidate that ranks next after `last`, or first after -1.
SINEW_HD inline int next_best(const MirrorCandidates& candidates, int last) {
    const auto outranks = [&](int a, int b) {
        const float first = rating_of(candidates.planes[a]), second = rating_of(candidates.planes[b]);
        return first > second || (first == second && a < b);
    };
    int best = -1;
    for (int k = 0; k < candidates.count; ++k) {
        if ((last < 0 || outranks(last, k)) && (best < 0 || outranks(k, best))) best = k;
    }
    return best;
}

/// The plane in which a surface is most nearly its own mirror image. `settled_placement` scores it for the last time.
template <typename Team>
SINEW_HD MirrorPlane find_mirror_plane(const Team& team, const MirrorScorer& scorer, const MomentSums& moments,
                                       MirrorCandidates& candidates) {
    team.once([&] { candidates.list(moments_of(moments)); });
    score_candidates(team, scorer, candidates);

    constexpr float min_improvement = 0.02F, surely_symmetric = 0.97F;
    int next = next_best(candidates, -1);
    MirrorPlane best = candidates.planes[next];
    for (int left = best.symmetry > surely_symmetric ? 1 : 4; left > 0 && next >= 0; --left) {
        MirrorPlane plane = candidates.planes[next];
        for (int round = 0; round < 7; ++round) {
            const float narrow = round == 4 ? 0.005F : (round == 5 ? 0.003F : 0.002F);
            plane = scorer.refined(team, plane, round < 2 ? 0.02F : (round < 4 ? 0.01F : narrow));
        }
        plane = scorer.scored(team, plane.normal, plane.offset);
        if (rating_of(plane) > rating_of(best) + min_improvement) best = plane;
        next = next_best(candidates, next);
    }
    // Models are built along the file's axes, so the normal's small components are snapped to zero.
    const auto snap = [&](float value) { return fabsf(value) < (best.symmetry > 0.6F ? 0.02F : 0.25F) ? 0 : value; };
    return {normalized({snap(best.normal.x), snap(best.normal.y), snap(best.normal.z)}), best.offset};
}

/// A point's coordinates along axes that are at right angles.
SINEW_HD inline Vec3 along_axes(const Affine& axes, Vec3 point) {
    return {dot(axes.x, point), dot(axes.y, point), dot(axes.z, point)};
}

/// The mirror's normal, and the file's axes projected into its plane.
SINEW_HD inline Affine mirror_axes(Vec3 normal) {
    const Vec3 upright = fabsf(normal.y) < 0.7F ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    const Vec3 y = normalized(upright - normal * dot(upright, normal));
    return {normal, y, cross(normal, y), {}};
}

/// `span` is the body's box along `mirror_axes`. The order and signs of body space's axes depend only on the shape, so
/// a model rotated by multiples of 90° gets the same voxels. The result's origin is along its own axes.
template <typename Team>
SINEW_HD BodyPlacement settled_placement(const Team& team, const MirrorScorer& scorer, const MirrorPlane& plane,
                                         Vec3 centroid, const Extent& span) {
    Affine axes = mirror_axes(plane.normal);
    const Vec3 middle = span.centre(), size = span.high - span.low, heavy = along_axes(axes, centroid);
    // The middle of the extent is exact for a mirrored model, even one with holes.
    const float offset = fabsf(middle.x - plane.offset) < mirror_tolerance / 2 ? middle.x : plane.offset;
    const float y = heavy.y < middle.y ? -1.0F : 1.0F, z = heavy.z < middle.z ? -1.0F : 1.0F;
    if (size.z > 1.001F * size.y) {
        axes = {axes.x * -(y * z), axes.z * z, axes.y * y, {offset * -(y * z), middle.z * z, middle.y * y}};
    } else {
        axes = {axes.x * (y * z), axes.y * y, axes.z * z, {offset * (y * z), middle.y * y, middle.z * z}};
    }
    return {axes, span.longest_side(), scorer.scored(team, plane.normal, offset).symmetry};
}

/// Makes `origin` the origin, and `unit` the unit of length. Distant outliers are clamped, so that squared distances
/// fit in a float.
SINEW_HD inline Vec3 rescaled(Vec3 point, Vec3 origin, float unit) {
    const Vec3 limit{1e6F, 1e6F, 1e6F};
    return highest(lowest((point - origin) / unit, limit), -limit);
}

}  // namespace sinew
