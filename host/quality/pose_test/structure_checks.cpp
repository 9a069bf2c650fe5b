#include "quality/pose_test/structure_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/box.hpp"
#include "io/gltf/skin/skin_audit.hpp"
#include "quality/pose_test/thresholds.hpp"

namespace sinew {
namespace {

int nearest_joint(const Skeleton& skeleton, Vec3 point) {
    int nearest = 0;
    float least = Box::far;
    const auto consider = [&](int joint, Vec3 end) {
        const float gap = distance(point, nearest_on_segment(point, skeleton.joints[joint].position, end));
        if (gap < least) std::tie(least, nearest) = std::pair(gap, joint);
    };
    for (int k = static_cast<int>(skeleton.joints.size()); k-- > 0;) {
        const Joint& joint = skeleton.joints[k];
        consider(k, joint.tip.value_or(joint.position));
        if (joint.parent >= 0) consider(joint.parent, joint.position);
    }
    return nearest;
}

std::string vertices_that(std::size_t count, const char* one, const char* many) {
    return count == 1 ? fmt::format("A vertex {}", one) : fmt::format("{} vertices {}", count, many);
}

struct FlawSummary {
    const char* symptom;
    float value;
    std::string description;
};

FlawSummary summarise_flaw(const SkinFlaw& flaw, float size, int influences) {
    using enum SkinFlaw::Kind;
    const auto count = static_cast<float>(flaw.count);
    const std::string have = vertices_that(flaw.count, "has", "have");
    switch (flaw.kind) {
        case missing_joint:
            return {"missing_joint", count, have + " weight on a joint that does not exist."};
        case unweighted:
            return {"unweighted_vertex", count, have + " no weight, and will be left behind."};
        case unnormalised:
            return {
                "unnormalised_weights", flaw.amount,
                fmt::format("{} weights that are negative or miss a sum of 1, by up to {:.2f}.", have, flaw.amount)};
        case too_many_influences:
            return {"too_many_influences", flaw.amount - static_cast<float>(influences),
                    fmt::format("{} up to {} joints, where the limit is {}.", have, flaw.amount, influences)};
        case misordered:
            return {"bind_order", 1, "The joint has another joint's bind matrix, so its skin is thrown out of place."};
        default:
            return {"rest_offset", flaw.amount / size,
                    fmt::format("The joint rests {} from where it was bound{}, so the mesh is deformed at rest.",
                                flaw.kind == rotated ? "turned" : "moved",
                                flaw.count > 1 ? fmt::format(", the most of {} that do", flaw.count) : "")};
    }
}

/// Half the distance between two rows, from 0 to 1, and the joint on which they differ most.
std::pair<float, int> row_difference(const Weights& weights, std::size_t a, std::size_t b) {
    const std::size_t width = weights.influences;
    if (std::equal(&weights.values[a * width], &weights.values[a * width] + width, &weights.values[b * width]) &&
        std::equal(&weights.joints[a * width], &weights.joints[a * width] + width, &weights.joints[b * width])) {
        return {0, 0};
    }
    std::map<int, float> gaps;
    for (std::size_t slot = 0; slot < width; ++slot) {
        gaps[weights.joints[a * width + slot]] += weights.values[a * width + slot];
        gaps[weights.joints[b * width + slot]] -= weights.values[b * width + slot];
    }
    float sum = 0, most = 0;
    int joint = 0;
    for (const auto& [candidate, gap] : gaps) {
        sum += std::abs(gap);
        // A tie goes to the later joint, whose turn opens the seam.
        if (std::abs(gap) > most - 1e-3F) std::tie(most, joint) = std::pair(std::abs(gap), candidate);
    }
    return {sum / 2, joint};
}

}  // namespace

std::vector<RigFinding> check_stored_skin(Context& context, const Asset& asset, const Mesh& mesh,
                                          const Skeleton& skeleton, int influences, const Thresholds& thresholds) {
    std::vector<RigFinding> findings;
    const std::vector<SkinFlaw> flaws = audit_skin(context, asset, influences);
    if (flaws.empty()) return findings;
    const Box box = bounding_box(mesh.points);
    for (const SkinFlaw& flaw : flaws) {
        const FlawSummary measured = summarise_flaw(flaw, std::max(box.longest_side(), 1e-30F), influences);
        std::optional<RigFinding> finding = threshold_finding(thresholds, measured.symptom, measured.value);
        if (!finding) continue;
        const bool of_joint = flaw.kind >= SkinFlaw::Kind::misordered;
        finding->position = of_joint ? skeleton.joints[flaw.joint].position : mesh.points.at(flaw.point);
        finding->joint =
            skeleton.joints[flaw.joint >= 0 ? flaw.joint : nearest_joint(skeleton, finding->position)].name;
        finding->description = measured.description;
        // Many valid files are saved in a pose.
        if (flaw.kind == SkinFlaw::Kind::rotated) {
            finding->severity = Verdict::warn;
            finding->limit = std::min(finding->limit, thresholds.at(measured.symptom).warn);
        }
        findings.push_back(std::move(*finding));
    }
    return findings;
}

bool is_unposable(std::span<const RigFinding> findings) {
    return std::ranges::any_of(findings, [](const RigFinding& finding) {
        return finding.symptom == "missing_joint" || finding.symptom == "bind_order";
    });
}

std::vector<SeamGap> seam_gaps(const Mesh& mesh, std::span<const std::uint32_t> welded, const Weights& weights) {
    constexpr std::uint32_t none = 0xFFFFFFFF;
    std::vector<std::uint32_t> firsts(welded.size(), none);
    std::vector<bool> inconsistent(welded.size());
    for (std::uint32_t point = 0; point < welded.size(); ++point) {
        std::uint32_t& first = firsts[welded[point]];
        if (first == none) first = point;
        if (first != point && row_difference(weights, first, point).first > 0) inconsistent[welded[point]] = true;
    }
    if (std::ranges::find(inconsistent, true) == inconsistent.end()) return {};
    // For each edge at such a point, the unwelded point that each of its triangles uses there.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> edges;
    for (const Triangle& t : mesh.triangles) {
        for (const auto& [at, p, q] :
             {std::tuple(t.a, t.b, t.c), std::tuple(t.b, t.c, t.a), std::tuple(t.c, t.a, t.b)}) {
            if (!inconsistent[welded[at]]) continue;
            for (const std::uint32_t other : {p, q}) edges[{welded[at], welded[other]}].push_back(at);
        }
    }
    std::vector<SeamGap> gaps;
    for (const auto& [edge, points] : edges) {
        if (points.size() != 2) continue;
        const auto [width, joint] = row_difference(weights, points[0], points[1]);
        if (width > 0) gaps.push_back({points[0], joint, width});
    }
    return gaps;
}

std::vector<RigFinding> check_seams(const Mesh& mesh, std::span<const std::uint32_t> welded, const Skeleton& skeleton,
                                    const Weights& weights, const Thresholds& thresholds) {
    std::map<int, SeamGap> widest;
    for (const SeamGap& gap : seam_gaps(mesh, welded, weights)) {
        if (gap.width > widest[gap.joint].width) widest[gap.joint] = gap;
    }
    std::vector<RigFinding> findings;
    for (const auto& [joint, seam] : widest) {
        std::optional<RigFinding> finding = threshold_finding(thresholds, "open_seam", seam.width);
        if (!finding) continue;
        finding->joint = skeleton.joints[joint].name;
        finding->position = mesh.points[seam.point];
        finding->description = "Two sides of a seam follow the joint differently, so it opens as the joint turns.";
        findings.push_back(std::move(*finding));
    }
    return findings;
}

}  // namespace sinew
