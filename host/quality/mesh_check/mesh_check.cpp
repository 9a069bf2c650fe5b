#include <fmt/format.h>

#include <algorithm>

#include "quality/mesh_check/findings.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// The name of the piece that has the nearest vertex. Empty if the model has only one piece, or that one no name.
std::string nearest_piece_name(const ModelCheck& check, Vec3 world) {
    const Mesh& mesh = check.mesh;
    if (mesh.pieces.size() < 2) return {};
    const auto nearest = std::ranges::min_element(mesh.points, {}, [&](Vec3 p) { return squared_length(p - world); });
    const auto after = std::ranges::upper_bound(mesh.pieces, static_cast<std::uint32_t>(nearest - mesh.points.begin()),
                                                {}, &Piece::first_point);
    const Piece& piece = *(after - 1);
    return piece.node_name.empty() ? piece.mesh_name : piece.node_name;
}

std::string place_in_words(const ModelCheck& check, Vec3 point) {
    const Skeleton& skeleton = check.skeleton;
    std::string place = "the surface";
    float least = Box::far;
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const float gap =
            distance(point, nearest_on_segment(point, skeleton.joints[k].position, bone_end(skeleton, k)));
        if (gap < least) std::tie(least, place) = std::pair(gap, "near the " + role_in_words(skeleton.joints[k].role));
    }
    const std::string piece = nearest_piece_name(check, check.surface.frame.to_world(point));
    return piece.empty() ? place : fmt::format(R"({}, in "{}")", place, piece);
}

void check_plan(const ModelCheck& check) {
    constexpr float min_confidence = 0.5F;
    const Anatomy& anatomy = check.anatomy;
    if (anatomy.plan == Plan::none) {
        check.add({.kind = "plan",
                   .severity = Severity::error,
                   .message = "This is no creature: " + anatomy.reason + ".",
                   .remedy = "If it is one, name its body plan with --plan, or rig it with --force."});
    } else if (anatomy.plan == Plan::other) {
        check.add({.kind = "plan",
                   .message = "It fits no body plan, so its joints will follow its shape and no clip will suit it.",
                   .remedy = "If one of the plans is near enough, name it with --plan."});
    } else if (anatomy.confidence < min_confidence && anatomy.ranking.size() > 1) {
        const PlanScore& runner_up = anatomy.ranking[anatomy.ranking[0].plan == anatomy.plan ? 1 : 0];
        check.add({.kind = "plan",
                   .severity = Severity::warning,
                   .message = fmt::format("The plan {} is uncertain; the next best is {}.", name_of(anatomy.plan),
                                          name_of(runner_up.plan)),
                   .remedy = "Name the right one with --plan."});
    }
}

}  // namespace

void ModelCheck::add_at(Vec3 point, Finding finding) const {
    finding.position = surface.frame.to_world(point);
    if (finding.place.empty()) finding.place = place_in_words(*this, point);
    result.findings.push_back(std::move(finding));
}

void ModelCheck::add(Finding finding) const {
    finding.place = "the whole model";
    add_at(surface.box.centre(), std::move(finding));
}

std::string count_of(std::size_t count, const std::string& noun) {
    return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string role_in_words(const std::string& role) {
    const Role parts = parse_role(role);
    std::string words = name_of(parts.part);
    std::ranges::replace(words, '_', ' ');
    if (parts.is_finger() && !parts.is(BodyPart::thumb)) words += " finger";
    if (parts.pair > 0) words += fmt::format(" {}", parts.pair);
    return parts.side == 0 ? words : (parts.side == left_side ? "left " : "right ") + words;
}

Checkup check_model(const CheckInputs& inputs) {
    const Anatomy& anatomy = inputs.anatomy;
    Checkup result{.plan = name_of(anatomy.plan),
                   .confidence = anatomy.confidence,
                   .reason = anatomy.reason,
                   .up = inputs.stance.up,
                   .forward = inputs.stance.forward,
                   .symmetry = inputs.surface.symmetry,
                   .vertices = inputs.mesh.points.size(),
                   .triangles = inputs.mesh.triangles.size(),
                   .joints = inputs.skeleton.joints.size(),
                   .materials = inputs.inventory.materials};
    for (const PlanScore& fit : anatomy.ranking) result.plans.push_back({name_of(fit.plan), fit.score, fit.reason});
    result.findings = inputs.scene_findings;
    const ModelCheck check{inputs, result};
    for (const auto run_check : {check_plan, check_limbs, check_placement, check_topology, check_file, estimate_rig})
        run_check(check);
    std::ranges::stable_sort(result.findings, std::greater{}, &Finding::severity);
    return result;
}

}  // namespace sinew
