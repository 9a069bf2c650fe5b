#include "tests/quality/fault_sites.hpp"

#include <cmath>
#include <numeric>

#include "core/rotation.hpp"
#include "io/gltf/scene/geometry_edit.hpp"
#include "rig/role.hpp"

namespace sinew::test {
namespace {

/// Blends all that the joint carries with all that it does not, evenly from `before` it to `after` it.
Planting blend_widely(Site& site, float before, float after) {
    const SkinnedSurface& skinned = site.skinned;
    Weights weights = skinned.rig.weights;
    int inside = 0;
    for (std::size_t point = 0; point < skinned.points.size(); ++point) {
        const int dominant_joint = skinned.dominant_joint(point);
        const bool on_trunk = skinned.rig.role(dominant_joint).side == 0;
        const bool in_line = skinned.carries(site.joint, dominant_joint) || dominant_joint == site.carrier ||
                             (on_trunk && site.role().is(BodyPart::upper_arm));
        const float subtree_weight = (site.along(point) + before) / (before + after),
                    old = skinned.subtree_weight(site.joint, point);
        const float away = distance(skinned.points[point], site.pivot());
        if (!in_line || subtree_weight <= 0 || subtree_weight >= 1 ||
            away > std::hypot(site.along(point), 2 * site.radius))
            continue;
        WeightRow row = unpack_row(skinned.rig.weights, point);
        for (auto& entry : row) {
            entry.weight *= skinned.carries(site.joint, entry.joint)
                                ? std::min(1.0F, subtree_weight / old)
                                : std::min(1.0F, (1 - subtree_weight) / std::max(1 - old, 1e-6F));
        }
        add_weight(row, subtree_weight > old ? site.joint : site.carrier, std::abs(subtree_weight - old));
        pack_row(row, weights, point);
        inside += std::abs(subtree_weight - old) > 0.15F ? 1 : 0;
    }
    return inside < 12 ? Planting() : site.weighted(weights);
}

}  // namespace

/// A limb that rests far bent has little of its bend left to make.
Planting plant_collapse(Site& site) {
    const float reach = 4 * site.radius;
    const bool shoulder = site.role().is(BodyPart::upper_arm) && site.skinned.rig.plan == Plan::biped;
    const bool hinge = site.role().is(BodyPart::forearm, BodyPart::shin) &&
                       std::abs(rest_bend(site.skinned.rig, site.joint)) < radians(35);
    const float room = std::min(site.bone(), shoulder ? reach : site.bone_above());
    if (!(shoulder || hinge) || room < 0.75F * reach) return {};
    return blend_widely(site, reach, reach);
}

Planting plant_candy_wrapper(Site& site) {
    if (!site.role().is(BodyPart::hand) || site.skinned.rig.plan != Plan::biped || site.bone_above() < 5 * site.radius)
        return {};
    return blend_widely(site, site.bone_above(), site.radius);
}

Planting plant_jitter(Site& site) {
    const std::vector<std::uint32_t> points = site.points_within(2.5F * site.radius);
    if (points.size() < 60) return {};
    Weights weights = site.skinned.rig.weights;
    for (const std::uint32_t point : points) {
        const float own = site.skinned.weight(site.joint, point), above = site.skinned.weight(site.carrier, point);
        site.divide(weights, point, own / (own + above) + 0.6F * (site.random() - 0.5F));
    }
    return site.weighted(weights);
}

Planting give_away(Site& site, float area, float share) {
    const SkinnedSurface& skinned = site.skinned;
    const int centre = site.own_point();
    const int thief = centre < 0 ? -1 : site.distant_joint(skinned.points[centre]);
    if (thief < 0) return {};
    std::vector<std::uint32_t> order(skinned.points.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {},
                             [&](auto point) { return distance(skinned.points[point], skinned.points[centre]); });
    Weights weights = skinned.rig.weights;
    for (std::size_t k = 0; k < order.size() && (area > 0 || k == 0); ++k) {
        WeightRow row;
        add_row(row, skinned.rig.weights, order[k], 1 - share);
        add_weight(row, thief, share);
        pack_row(row, weights, order[k]);
        area -= skinned.areas[order[k]];
    }
    site.joint = thief;
    return site.weighted(weights);
}

Planting plant_wrong_pivot(Site& site) {
    if (!site.role().is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand, BodyPart::thigh, BodyPart::shin,
                        BodyPart::foot, BodyPart::leg, BodyPart::wing))
        return {};
    const Vec3 step = rotate(rotation_about(site.axes().along, 2 * pi * site.random()), site.axes().hinge);
    Skeleton skeleton = *stored_skeleton(site.context, site.model.asset);
    skeleton.joints[site.joint].position = site.skinned.frame.to_world(site.pivot() + step * (2 * site.radius));
    std::vector<std::string> dropped;
    return with_skin(site.context, site.model.asset, site.model.mesh, skeleton, site.model.rig.weights, dropped);
}

/// Collapses the loops near the joint onto those beyond them.
Planting plant_too_few_loops(Site& site) {
    const SkinnedSurface& skinned = site.skinned;
    const float reach = 1.75F * site.radius;
    if (!site.role().is(BodyPart::forearm, BodyPart::shin) || std::min(site.bone(), site.bone_above()) < 1.5F * reach)
        return {};
    const std::vector<std::uint32_t> band = site.points_within(reach), wider = site.points_within(4 * reach);
    std::vector<std::uint32_t> targets(skinned.points.size());
    std::iota(targets.begin(), targets.end(), 0U);
    for (const std::uint32_t point : band) {
        float least = Box::far;
        for (const std::uint32_t other : wider) {
            const float gap = distance(skinned.points[point], skinned.points[other]);
            if (std::abs(site.along(other)) < reach || site.along(other) * site.along(point) < 0) continue;
            if (skinned.shells[other] == skinned.shells[point] && gap < least)
                std::tie(least, targets[point]) = std::pair(gap, other);
        }
    }
    // A ball joint that is a shell of its own has no loops beyond it.
    if (band.empty() || std::ranges::any_of(band, [&](std::uint32_t point) { return targets[point] == point; }))
        return {};
    const Mesh& mesh = site.model.mesh;
    std::vector<Vec3> places(skinned.points.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point)
        places[site.model.welded[point]] = mesh.points[point];
    std::vector<PieceEdit> edits;
    for (const Piece& piece : mesh.pieces) {
        PieceEdit& edit = edits.emplace_back(PieceEdit{edits.size()});
        for (std::size_t point = piece.first_point; point < piece.first_point + piece.point_count; ++point) {
            edit.moves.push_back({.origin = places[targets[site.model.welded[point]]] - mesh.points[point]});
        }
    }
    return with_geometry(site.context, site.weighted(gather_rows(skinned.rig.weights, targets)), mesh, edits);
}

/// Spans a sheet from the far half of this limb bone to the nearest of another limb.
Planting plant_webbing(Site& site) {
    const TestModel& model = site.model;
    const SkinnedSurface& skinned = site.skinned;
    const Role role = site.role();
    if (!site.role().is(BodyPart::shin, BodyPart::forearm)) return {};
    site.partner =
        skinned.rig.find(site.role().is(BodyPart::shin) ? role.mirrored() : Role{BodyPart::thigh, role.side});
    for (std::size_t index = 0; site.partner >= 0 && index < model.mesh.pieces.size(); ++index) {
        const Piece& piece = model.mesh.pieces[index];
        const auto nearest = [&](int joint, Vec3 place) {
            std::pair<float, int> best{Box::far, -1};
            for (std::uint32_t k = 0; k < piece.point_count; ++k) {
                const std::uint32_t point = model.welded[piece.first_point + k];
                if (skinned.dominant_joint(point) == joint)
                    best = std::min(best, {distance(skinned.points[point], place), k});
            }
            return best.second;
        };
        const Vec3 start = skinned.rig.position(site.partner), end = skinned.rig.axes[site.partner].end;
        const Vec3 middle = lerp(site.pivot(), site.axes().end, 0.6F);
        const Vec3 gap = nearest_on_segment(middle, start, end) - middle, toward = normalized(gap) * site.radius;
        if (length(gap) > 0.16F || nearest(site.joint, middle) < 0 || nearest(site.partner, middle) < 0) continue;
        PieceEdit edit{index};
        for (std::uint32_t k = 0; k < piece.point_count; ++k) edit.vertices.push_back({{k, k, k}});
        for (const Triangle& t : std::span(model.mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            edit.triangles.push_back({t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point});
        }
        std::uint32_t last_own = 0, last_theirs = 0;
        for (int rung = 0; rung < 5; ++rung) {
            const Vec3 place = lerp(site.pivot(), site.axes().end, 0.2F + 0.2F * static_cast<float>(rung)) + toward;
            const std::uint32_t own = nearest(site.joint, place), theirs = nearest(site.partner, place);
            if (rung > 0)
                edit.triangles.insert(edit.triangles.end(), {{last_own, own, theirs}, {last_own, theirs, last_theirs}});
            std::tie(last_own, last_theirs) = std::pair(own, theirs);
        }
        return with_geometry(site.context, model.asset, model.mesh, {&edit, 1});
    }
    return {};
}

Planting plant_rigid_bind(Site& site) {
    Weights weights = site.skinned.rig.weights;
    std::ranges::fill(weights.values, 0.0F);
    std::ranges::fill(weights.joints, 0);
    site.joint = site.skinned.rig.order.front();
    for (std::size_t slot = 0; slot < weights.values.size(); slot += weights.influences) {
        weights.joints[slot] = site.joint;
        weights.values[slot] = 1;
    }
    const TestModel& model = site.model;
    std::vector<std::string> dropped;
    return with_skin(site.context, model.asset, model.mesh, *stored_skeleton(site.context, model.asset),
                     gather_rows(weights, model.welded), dropped);
}

/// Splits off the triangles past the joint, and gives their rim wholly to it.
Planting plant_open_seam(Site& site) {
    const TestModel& model = site.model;
    const auto subtree_weight = [&](std::uint32_t point) {
        return site.skinned.subtree_weight(site.joint, model.welded[point]);
    };
    site.partner = site.carrier;
    for (std::size_t index = 0; index < model.mesh.pieces.size(); ++index) {
        const Piece& piece = model.mesh.pieces[index];
        PieceEdit edit{index};
        for (std::uint32_t k = 0; k < piece.point_count; ++k) edit.vertices.push_back({{k, k, k}});
        for (Triangle t : std::span(model.mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            const bool past = std::max({subtree_weight(t.a), subtree_weight(t.b), subtree_weight(t.c)}) > 0.7F;
            for (std::uint32_t* corner : {&t.a, &t.b, &t.c}) {
                const bool rim = past && subtree_weight(*corner) <= 0.7F;
                *corner -= piece.first_point;
                if (!rim) continue;
                edit.vertices.push_back({{*corner, *corner, *corner}});
                *corner = edit.vertices.size() - 1;
            }
            edit.triangles.push_back(t);
        }
        if (edit.vertices.size() < piece.point_count + 6) continue;
        const Asset split = with_geometry(site.context, model.asset, model.mesh, {&edit, 1});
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
