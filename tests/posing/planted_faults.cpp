#include "planted_faults.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "accessors.hpp"
#include "clips.hpp"
#include "geometry_edit.hpp"
#include "hierarchy.hpp"
#include "role_parts.hpp"
#include "rotation.hpp"

namespace sinew::test {
namespace {

using Planting = std::optional<Asset>;

/// One joint of a good rig. Places are in the body's space.
struct Site {
    Context& context;
    const Specimen& specimen;
    const Subject& subject;
    const Examination& examination;
    std::mt19937& dice;
    int joint, carrier;
    float radius;
    int partner = -1;  ///< Another joint that may be blamed.

    float random() { return static_cast<float>(dice() % 10'001) / 10'000; }
    [[nodiscard]] Vec3 pivot() const { return subject.puppet.position(joint); }
    [[nodiscard]] const Lever& lever() const { return subject.puppet.levers[joint]; }
    [[nodiscard]] float bone() const { return distance(pivot(), lever().end); }
    [[nodiscard]] float bone_above() const { return distance(pivot(), subject.puppet.position(carrier)); }
    [[nodiscard]] bool is(const char* stems) const {
        return lists_word(stems, place_of(subject.puppet.role(joint)).stem);
    }

    /// The point's distance from the joint along the limb: below 0 toward the body.
    [[nodiscard]] float along(std::size_t point) const {
        const Vec3 offset = subject.points[point] - pivot(),
                   above = normalized(pivot() - subject.puppet.position(carrier));
        return dot(offset, dot(offset, above + lever().along) > 0 ? lever().along : above);
    }

    /// The points that the joint and its carrier mostly hold, within `reach` along the limb.
    [[nodiscard]] std::vector<std::uint32_t> points_within(float reach) const {
        std::vector<std::uint32_t> points;
        for (std::uint32_t point = 0; point < subject.points.size(); ++point) {
            if (subject.weight(joint, point) + subject.weight(carrier, point) > 0.5F &&
                std::abs(along(point)) < reach && distance(subject.points[point], pivot()) < reach + 1.5F * radius) {
                points.push_back(point);
            }
        }
        return points;
    }

    /// Gives the joint `share` of what it and its carrier have of the point.
    void divide(Weights& weights, std::size_t point, float share) const {
        const float both = subject.weight(joint, point) + subject.weight(carrier, point);
        WeightRow row(subject.weights, point);
        std::erase_if(row.entries, [&](auto entry) { return entry.joint == joint || entry.joint == carrier; });
        row.add(joint, both * std::clamp(share, 0.0F, 1.0F));
        row.add(carrier, both * (1 - std::clamp(share, 0.0F, 1.0F)));
        row.store(weights, point);
    }

    [[nodiscard]] Asset weighted(const Weights& welded) const {
        return with_weights(context, specimen.asset, specimen.mesh, picked_rows(welded, specimen.welded));
    }

    /// A point on the joint's own bone that it mostly holds; or -1.
    int own_point() {
        std::vector<int> own;
        for (std::size_t point = 0; point < subject.points.size(); ++point) {
            if (subject.weight(joint, point) > 0.7F && examination.reach.homes[point] == joint) own.push_back(point);
        }
        return own.empty() ? -1 : own[dice() % own.size()];
    }

    /// A joint with skin of its own in another limb, or three or more joints away along the same one; or -1.
    int distant_joint(Vec3 place) {
        std::vector<int> found;
        for (const int other : subject.puppet.order) {
            const Lever& theirs = subject.puppet.levers[other];
            const float gap = distance(place, nearest_on_segment(place, subject.puppet.position(other), theirs.end));
            const bool kin = other == joint || other == carrier || theirs.carrier == joint || theirs.carrier == carrier;
            if (!kin && examination.reach.held[other].share > 0.003F && gap > std::max(0.15F, 4 * radius)) {
                found.push_back(other);
            }
        }
        return found.empty() ? -1 : found[dice() % found.size()];
    }
};

/// Blends all that the joint carries with all that it does not, evenly from `before` it to `after` it.
Planting blend_widely(Site& site, float before, float after) {
    const Subject& subject = site.subject;
    Weights weights = subject.weights;
    int inside = 0;
    for (std::size_t point = 0; point < subject.points.size(); ++point) {
        const int holder = subject.holder(point);
        const bool on_trunk = place_of(subject.puppet.role(holder)).side == 0;
        const bool in_line =
            subject.carries(site.joint, holder) || holder == site.carrier || (on_trunk && site.is("upper_arm"));
        const float grip = (site.along(point) + before) / (before + after), old = subject.grip(site.joint, point);
        const float away = distance(subject.points[point], site.pivot());
        if (!in_line || grip <= 0 || grip >= 1 || away > std::hypot(site.along(point), 2 * site.radius)) continue;
        WeightRow row(subject.weights, point);
        for (auto& entry : row.entries) {
            entry.weight *= subject.carries(site.joint, entry.joint)
                                ? std::min(1.0F, grip / old)
                                : std::min(1.0F, (1 - grip) / std::max(1 - old, 1e-6F));
        }
        row.add(grip > old ? site.joint : site.carrier, std::abs(grip - old));
        row.store(weights, point);
        inside += std::abs(grip - old) > 0.15F ? 1 : 0;
    }
    return inside < 12 ? Planting() : site.weighted(weights);
}

/// A limb that rests far bent has little of its bend left to make.
Planting plant_collapse(Site& site) {
    const float reach = 4 * site.radius;
    const bool shoulder = site.is("upper_arm") && site.subject.puppet.plan == "biped";
    const bool hinge = site.is("forearm shin") && std::abs(rest_bend(site.subject.puppet, site.joint)) < radians(35);
    const float room = std::min(site.bone(), shoulder ? reach : site.bone_above());
    if (!(shoulder || hinge) || room < 0.75F * reach) return {};
    return blend_widely(site, reach, reach);
}

Planting plant_candy_wrapper(Site& site) {
    if (!site.is("hand") || site.subject.puppet.plan != "biped" || site.bone_above() < 5 * site.radius) return {};
    return blend_widely(site, site.bone_above(), site.radius);
}

Planting plant_jitter(Site& site) {
    const std::vector<std::uint32_t> points = site.points_within(2.5F * site.radius);
    if (points.size() < 60) return {};
    Weights weights = site.subject.weights;
    for (const std::uint32_t point : points) {
        const float own = site.subject.weight(site.joint, point), above = site.subject.weight(site.carrier, point);
        site.divide(weights, point, own / (own + above) + 0.6F * (site.random() - 0.5F));
    }
    return site.weighted(weights);
}

/// A distant joint gets `share` of the `area` of skin that is nearest a point on this one.
Planting give_away(Site& site, float area, float share) {
    const Subject& subject = site.subject;
    const int centre = site.own_point();
    const int thief = centre < 0 ? -1 : site.distant_joint(subject.points[centre]);
    if (thief < 0) return {};
    std::vector<std::uint32_t> order(subject.points.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {},
                             [&](auto point) { return distance(subject.points[point], subject.points[centre]); });
    Weights weights = subject.weights;
    for (std::size_t k = 0; k < order.size() && (area > 0 || k == 0); ++k) {
        WeightRow row;
        row.mix(subject.weights, order[k], 1 - share);
        row.add(thief, share);
        row.store(weights, order[k]);
        area -= subject.areas[order[k]];
    }
    site.joint = thief;
    return site.weighted(weights);
}

Planting plant_wrong_pivot(Site& site) {
    if (!site.is("upper_arm forearm hand thigh shin foot leg wing")) return {};
    const Vec3 step = rotate(rotation_about(site.lever().along, 2 * pi * site.random()), site.lever().hinge);
    Skeleton skeleton = *stored_skeleton(site.context, site.specimen.asset);
    skeleton.joints[site.joint].position = site.subject.frame.to_world(site.pivot() + step * (2 * site.radius));
    std::vector<std::string> dropped;
    return with_rig(site.context, site.specimen.asset, site.specimen.mesh, skeleton, site.specimen.weights, dropped);
}

/// Collapses the loops near the joint onto those beyond them.
Planting plant_too_few_loops(Site& site) {
    const Subject& subject = site.subject;
    const float reach = 1.75F * site.radius;
    if (!site.is("forearm shin") || std::min(site.bone(), site.bone_above()) < 1.5F * reach) return {};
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
    return with_geometry(site.context, site.weighted(picked_rows(subject.weights, targets)), mesh, edits);
}

/// Spans a sheet from the far half of this limb bone to the nearest of another limb.
Planting plant_webbing(Site& site) {
    const Specimen& specimen = site.specimen;
    const Subject& subject = site.subject;
    const std::string& role = subject.puppet.role(site.joint);
    if (!site.is("shin forearm")) return {};
    site.partner = subject.puppet.find(site.is("shin") ? mirrored_role(role) : "thigh" + split_role(role).side);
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
        const Vec3 start = subject.puppet.position(site.partner), end = subject.puppet.levers[site.partner].end;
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
    Weights weights = site.subject.weights;
    std::ranges::fill(weights.values, 0.0F);
    std::ranges::fill(weights.joints, 0);
    site.joint = site.subject.puppet.order.front();
    for (std::size_t slot = 0; slot < weights.values.size(); slot += weights.influences) {
        weights.joints[slot] = site.joint;
        weights.values[slot] = 1;
    }
    const Specimen& specimen = site.specimen;
    std::vector<std::string> dropped;
    return with_rig(site.context, specimen.asset, specimen.mesh, *stored_skeleton(site.context, specimen.asset),
                    picked_rows(weights, specimen.welded), dropped);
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
            row.add(site.joint, 1);
            row.store(weights, piece.first_point + k);
        }
        return with_weights(site.context, split, mesh, weights);
    }
    return {};
}

/// Calls `edit(joints, weights)` on eight slots for the stored skin data of a vertex on the joint.
template <typename Edit>
Planting edit_vertex(Site& site, const Edit& edit) {
    const int welded = site.own_point();
    if (welded < 0) return {};
    const std::size_t point = std::ranges::find(site.specimen.welded, welded) - site.specimen.welded.begin();
    const Piece& piece = *std::ranges::find_if(site.specimen.mesh.pieces,
                                               [&](const Piece& p) { return point < p.first_point + p.point_count; });
    Document document = *site.specimen.asset.document;
    Json& json = document.json;
    Json& attributes =
        json["meshes"][json["nodes"][piece.node]["mesh"].get<int>()]["primitives"][piece.primitive]["attributes"];
    if (!attributes.contains("JOINTS_0") || attributes.contains("JOINTS_1")) return {};
    const std::vector<std::uint32_t> stored = read_integers(document, attributes["JOINTS_0"]);
    std::vector<std::uint16_t> joints[2] = {{stored.begin(), stored.end()}, std::vector<std::uint16_t>(stored.size())};
    std::vector<float> weights[2] = {read_floats(document, attributes["WEIGHTS_0"]), std::vector<float>(stored.size())};
    const std::size_t row = 4 * (point - piece.first_point);
    const auto joint_at = [&](int slot) -> std::uint16_t& { return joints[slot / 4][row + slot % 4]; };
    edit(joint_at, [&](int slot) -> float& { return weights[slot / 4][row + slot % 4]; });
    for (int set = 0; set < 2; ++set) {
        const std::string number = std::to_string(set);
        attributes["JOINTS_" + number] =
            add_accessor(document, bytes_of(joints[set]), Component::u16, 4, ViewTarget::vertices);
        attributes["WEIGHTS_" + number] =
            add_accessor(document, bytes_of(weights[set]), Component::f32, 4, ViewTarget::vertices);
    }
    return Asset{std::make_shared<const Document>(std::move(document))};
}

Planting plant_bind_order(Site& site) {
    Document document = *site.specimen.asset.document;
    const std::vector<int> nodes = joint_nodes(site.context, site.specimen.asset);
    visit(document.json, "skins/*/joints/*", [&](Json& node) {
        if (node == nodes[site.joint] || node == nodes[site.carrier])
            node = nodes[site.joint] + nodes[site.carrier] - node.get<int>();
    });
    return Asset{std::make_shared<const Document>(std::move(document))};
}

/// Moves the joint by a twentieth of the body, or turns it by 25°, and leaves its bind matrix.
Planting plant_rest_offset(Site& site) {
    Document document = *site.specimen.asset.document;
    const int node = joint_nodes(site.context, site.specimen.asset)[site.joint];
    const Hierarchy tree = hierarchy_of(document.json);
    const Quat turn = rotation_about({1, 0, 0}, radians(25));
    const NodeMatrix moved =
        site.dice() % 2 == 0
            ? matrix_of(NodePose{.translation = {0.05 * site.subject.frame.length, 0, 0}}) * tree.world[node]
            : tree.world[node] * matrix_of(NodePose{.rotation = {turn.x, turn.y, turn.z, turn.w}});
    set_pose(document.json["nodes"][node], pose_of(inverse(tree.world[tree.parent[node]]) * moved));
    return Asset{std::make_shared<const Document>(std::move(document))};
}

constexpr std::pair<const char*, Planting (*)(Site&)> planters[] = {
    {"missing_joint", [](Site& site) { return edit_vertex(site, [](auto joint, auto) { joint(0) = 9999; }); }},
    {"unweighted_vertex",
     [](Site& site) {
         return edit_vertex(site, [](auto, auto weight) {
             for (int k = 0; k < 4; ++k) weight(k) = 0;
         });
     }},
    {"unnormalised_weights",
     [](Site& site) {
         return edit_vertex(site, [](auto, auto weight) {
             for (int k = 0; k < 4; ++k) weight(k) *= 0.8F;
         });
     }},
    {"too_many_influences",
     [](Site& site) {
         return edit_vertex(site, [](auto joint, auto weight) {
             for (int k = 0; k < 4; ++k) {
                 weight(k) *= 0.96F;
                 weight(4 + k) = 0.01F;
                 joint(4 + k) = k;
             }
         });
     }},
    {"bind_order", plant_bind_order},
    {"rest_offset", plant_rest_offset},
    {"open_seam", plant_open_seam},
    {"stray_vertex", [](Site& site) { return give_away(site, 0, 1); }},
    {"rigid_bind", plant_rigid_bind},
    {"weight_bleeding", [](Site& site) { return give_away(site, 0.015F, 0.3F); }},
    {"webbing", plant_webbing},
    {"jitter", plant_jitter},
    {"wrong_pivot", plant_wrong_pivot},
    {"too_few_loops", plant_too_few_loops},
    {"collapse", plant_collapse},
    {"candy_wrapper", plant_candy_wrapper},
};

}  // namespace

std::vector<std::string> plantable_symptoms() {
    std::vector<std::string> names;
    for (const auto& planter : planters) names.emplace_back(planter.first);
    return names;
}

std::optional<PlantedFault> plant_fault(Context& context, const RigCheckup& good, const std::string& symptom,
                                        unsigned seed) {
    constexpr float thinnest = 0.013F;  // In body lengths: a wrist, but not a finger.
    if (!good.specimen) return std::nullopt;
    const Subject& subject = good.specimen->subject;
    const auto name = [&](int joint) { return subject.puppet.skeleton.joints[joint].name; };
    std::mt19937 dice(seed);
    std::vector<int> joints = subject.puppet.order;
    for (std::size_t k = joints.size(); k > 1; --k) std::swap(joints[k - 1], joints[dice() % k]);
    for (const int joint : joints) {
        const Fold& fold = good.examination.joints[joint].fold;
        const int carrier = subject.puppet.skeleton.joints[joint].parent;
        if (!fold.ring || fold.radius < thinnest || carrier < 0 || subject.puppet.role(joint).empty()) continue;
        if (std::ranges::count(good.diagnosis.findings, name(joint), &RigFinding::joint) > 0) continue;
        Site site{context, *good.specimen, subject, good.examination, dice, joint, carrier, fold.radius};
        const Planting planted =
            std::ranges::find(planters, symptom, [](auto& row) { return row.first; })->second(site);
        if (!planted) continue;
        PlantedFault fault{*planted, {name(site.joint)}};
        if (site.partner >= 0) fault.joints.push_back(name(site.partner));
        if (!shows(good.diagnosis, symptom, fault.joints)) return fault;
    }
    return std::nullopt;
}

bool shows(const Diagnosis& diagnosis, const std::string& symptom, const std::vector<std::string>& joints) {
    return std::ranges::any_of(diagnosis.findings, [&](const RigFinding& finding) {
        return finding.symptom == symptom && std::ranges::count(joints, finding.joint) > 0;
    });
}

}  // namespace sinew::test
