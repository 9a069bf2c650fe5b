#include "tests/quality/fault_sites.hpp"

#include <cmath>
#include <numeric>

#include "core/rotation.hpp"
#include "io/gltf/geometry_edit.hpp"
#include "rig/role.hpp"

namespace sinew::test {
namespace {

/// Blends all that the joint carries with all that it does not, evenly from `before` it to `after` it.
Planting blend_widely(Site& site, float before, float after) {
    const Subject& subject = site.subject;
    Weights weights = subject.rig.weights;
    int inside = 0;
    for (std::size_t point = 0; point < subject.points.size(); ++point) {
        const int holder = subject.holder(point);
        const bool on_trunk = subject.rig.role(holder).side == 0;
        const bool in_line = subject.carries(site.joint, holder) || holder == site.carrier ||
                             (on_trunk && site.role().is(BodyPart::upper_arm));
        const float grip = (site.along(point) + before) / (before + after), old = subject.grip(site.joint, point);
        const float away = distance(subject.points[point], site.pivot());
        if (!in_line || grip <= 0 || grip >= 1 || away > std::hypot(site.along(point), 2 * site.radius)) continue;
        WeightRow row = unpack_row(subject.rig.weights, point);
        for (auto& entry : row) {
            entry.weight *= subject.carries(site.joint, entry.joint)
                                ? std::min(1.0F, grip / old)
                                : std::min(1.0F, (1 - grip) / std::max(1 - old, 1e-6F));
        }
        add_weight(row, grip > old ? site.joint : site.carrier, std::abs(grip - old));
        pack_row(row, weights, point);
        inside += std::abs(grip - old) > 0.15F ? 1 : 0;
    }
    return inside < 12 ? Planting() : site.weighted(weights);
}

}  // namespace

/// A limb that rests far bent has little of its bend left to make.
Planting plant_collapse(Site& site) {
    const float reach = 4 * site.radius;
    const bool shoulder = site.role().is(BodyPart::upper_arm) && site.subject.rig.plan == Plan::biped;
    const bool hinge = site.role().is(BodyPart::forearm, BodyPart::shin) &&
                       std::abs(rest_bend(site.subject.rig, site.joint)) < radians(35);
    const float room = std::min(site.bone(), shoulder ? reach : site.bone_above());
    if (!(shoulder || hinge) || room < 0.75F * reach) return {};
    return blend_widely(site, reach, reach);
}

Planting plant_candy_wrapper(Site& site) {
    if (!site.role().is(BodyPart::hand) || site.subject.rig.plan != Plan::biped || site.bone_above() < 5 * site.radius)
        return {};
    return blend_widely(site, site.bone_above(), site.radius);
}

Planting plant_jitter(Site& site) {
    const std::vector<std::uint32_t> points = site.points_within(2.5F * site.radius);
    if (points.size() < 60) return {};
    Weights weights = site.subject.rig.weights;
    for (const std::uint32_t point : points) {
        const float own = site.subject.weight(site.joint, point), above = site.subject.weight(site.carrier, point);
        site.divide(weights, point, own / (own + above) + 0.6F * (site.random() - 0.5F));
    }
    return site.weighted(weights);
}

Planting give_away(Site& site, float area, float share) {
    const Subject& subject = site.subject;
    const int centre = site.own_point();
    const int thief = centre < 0 ? -1 : site.distant_joint(subject.points[centre]);
    if (thief < 0) return {};
    std::vector<std::uint32_t> order(subject.points.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {},
                             [&](auto point) { return distance(subject.points[point], subject.points[centre]); });
    Weights weights = subject.rig.weights;
    for (std::size_t k = 0; k < order.size() && (area > 0 || k == 0); ++k) {
        WeightRow row;
        add_row(row, subject.rig.weights, order[k], 1 - share);
        add_weight(row, thief, share);
        pack_row(row, weights, order[k]);
        area -= subject.areas[order[k]];
    }
    site.joint = thief;
    return site.weighted(weights);
}

Planting plant_wrong_pivot(Site& site) {
    if (!site.role().is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand, BodyPart::thigh, BodyPart::shin,
                        BodyPart::foot, BodyPart::leg, BodyPart::wing))
        return {};
    const Vec3 step = rotate(rotation_about(site.lever().along, 2 * pi * site.random()), site.lever().hinge);
    Skeleton skeleton = *stored_skeleton(site.context, site.specimen.asset);
    skeleton.joints[site.joint].position = site.subject.frame.to_world(site.pivot() + step * (2 * site.radius));
    std::vector<std::string> dropped;
    return with_skin(site.context, site.specimen.asset, site.specimen.mesh, skeleton, site.specimen.rig.weights,
                     dropped);
}

/// Collapses the loops near the joint onto those beyond them.
Planting plant_too_few_loops(Site& site) {
    const Subject& subject = site.subject;
    const float reach = 1.75F * site.radius;
    if (!site.role().is(BodyPart::forearm, BodyPart::shin) || std::min(site.bone(), site.bone_above()) < 1.5F * reach)
        return {};
    const std::vector<std::uint32_t> band = site.points_within(reach), wider = site.points_within(4 * reach);
    std::vector<std::uint32_t> targets(subject.points.size());
    std::iota(targets.begin(), targets.end(), 0U);
    for (const std::uint32_t point : band) {
        float least = Box::far;
        for (const std::uint32_t other : wider) {
            const float gap = distance(subject.points[point], subject.points[other]);
            if (std::abs(site.along(other)) < reach || site.along(other) * site.along(point) < 0) continue;
            if (subject.shells[other] == subject.shells[point] && gap < least)
                std::tie(least, targets[point]) = std::pair(gap, other);
        }
    }
    // A ball joint that is a shell of its own has no loops beyond it.
    if (band.empty() || std::ranges::any_of(band, [&](std::uint32_t point) { return targets[point] == point; }))
        return {};
    const Mesh& mesh = site.specimen.mesh;
    std::vector<Vec3> places(subject.points.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point)
        places[site.specimen.welded[point]] = mesh.points[point];
    std::vector<PieceEdit> edits;
    for (const Piece& piece : mesh.pieces) {
        PieceEdit& edit = edits.emplace_back(PieceEdit{edits.size()});
        for (std::size_t point = piece.first_point; point < piece.first_point + piece.point_count; ++point) {
            edit.moves.push_back({.origin = places[targets[site.specimen.welded[point]]] - mesh.points[point]});
        }
    }
    return with_geometry(site.context, site.weighted(gather_rows(subject.rig.weights, targets)), mesh, edits);
}

/// Spans a sheet from the far half of this limb bone to the nearest of another limb.
Planting plant_webbing(Site& site) {
    const Specimen& specimen = site.specimen;
    const Subject& subject = site.subject;
    const Role role = site.role();
    if (!site.role().is(BodyPart::shin, BodyPart::forearm)) return {};
    site.partner =
        subject.rig.find(site.role().is(BodyPart::shin) ? role.mirrored() : Role{BodyPart::thigh, role.side});
    for (std::size_t index = 0; site.partner >= 0 && index < specimen.mesh.pieces.size(); ++index) {
        const Piece& piece = specimen.mesh.pieces[index];
        const auto nearest = [&](int joint, Vec3 place) {
            std::pair<float, int> best{Box::far, -1};
            for (std::uint32_t k = 0; k < piece.point_count; ++k) {
                const std::uint32_t point = specimen.welded[piece.first_point + k];
                if (subject.holder(point) == joint) best = std::min(best, {distance(subject.points[point], place), k});
            }
            return best.second;
        };
        const Vec3 start = subject.rig.position(site.partner), end = subject.rig.axes[site.partner].end;
        const Vec3 middle = lerp(site.pivot(), site.lever().end, 0.6F);
        const Vec3 gap = nearest_on_segment(middle, start, end) - middle, toward = normalized(gap) * site.radius;
        if (length(gap) > 0.16F || nearest(site.joint, middle) < 0 || nearest(site.partner, middle) < 0) continue;
        PieceEdit edit{index};
        for (std::uint32_t k = 0; k < piece.point_count; ++k) edit.vertices.push_back({{k, k, k}});
        for (const Triangle& t :
             std::span(specimen.mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            edit.triangles.push_back({t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point});
        }
        std::uint32_t last_own = 0, last_theirs = 0;
        for (int rung = 0; rung < 5; ++rung) {
            const Vec3 place = lerp(site.pivot(), site.lever().end, 0.2F + 0.2F * static_cast<float>(rung)) + toward;
            const std::uint32_t own = nearest(site.joint, place), theirs = nearest(site.partner, place);
            if (rung > 0)
                edit.triangles.insert(edit.triangles.end(), {{last_own, own, theirs}, {last_own, theirs, last_theirs}});
            std::tie(last_own, last_theirs) = std::pair(own, theirs);
        }
        return with_geometry(site.context, specimen.asset, specimen.mesh, {&edit, 1});
    }
    return {};
}

Planting plant_rigid_bind(Site& site) {
    Weights weights = site.subject.rig.weights;
    std::ranges::fill(weights.values, 0.0F);
    std::ranges::fill(weights.joints, 0);
    site.joint = site.subject.rig.order.front();
    for (std::size_t slot = 0; slot < weights.values.size(); slot += weights.influences) {
        weights.joints[slot] = site.joint;
        weights.values[slot] = 1;
    }
    const Specimen& specimen = site.specimen;
    std::vector<std::string> dropped;
    return with_skin(site.context, specimen.asset, specimen.mesh, *stored_skeleton(site.context, specimen.asset),
                     gather_rows(weights, specimen.welded), dropped);
}

/// Splits off the triangles past the joint, and gives their rim wholly to it.
Planting plant_open_seam(Site& site) {
    const Specimen& specimen = site.specimen;
    const auto grip = [&](std::uint32_t point) { return site.subject.grip(site.joint, specimen.welded[point]); };
    site.partner = site.carrier;
    for (std::size_t index = 0; index < specimen.mesh.pieces.size(); ++index) {
        const Piece& piece = specimen.mesh.pieces[index];
        PieceEdit edit{index};
        for (std::uint32_t k = 0; k < piece.point_count; ++k) edit.vertices.push_back({{k, k, k}});
        for (Triangle t : std::span(specimen.mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            const bool past = std::max({grip(t.a), grip(t.b), grip(t.c)}) > 0.7F;
            for (std::uint32_t* corner : {&t.a, &t.b, &t.c}) {
                const bool rim = past && grip(*corner) <= 0.7F;
                *corner -= piece.first_point;
                if (!rim) continue;
                edit.vertices.push_back({{*corner, *corner, *corner}});
                *corner = edit.vertices.size() - 1;
            }
            edit.triangles.push_back(t);
        }
        if (edit.vertices.size() < piece.point_count + 6) continue;
        const Asset split = with_geometry(site.context, specimen.asset, specimen.mesh, {&edit, 1});
        const Mesh mesh = flatten(site.context, split);
        Weights weights = stored_weights(site.context, split, mesh);
        for (std::size_t k = piece.point_count; k < edit.vertices.size(); ++k) {
            WeightRow row;
            add_weight(row, site.joint, 1);
            pack_row(row, weights, piece.first_point + k);
        }
        return with_weights(site.context, split, mesh, weights);
    }
    return {};
}

}  // namespace sinew::test
