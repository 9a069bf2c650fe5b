#include "skinning/repair/refinement.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

bool has_symptom(const PoseFinding& pose_finding, std::initializer_list<std::string_view> symptoms) {
    return std::ranges::count(symptoms, pose_finding.finding.symptom) > 0;
}

/// Moves each point's weights half way to the mean of its neighbours'.
void smooth_weights(SkinnedSurface& skinned, std::span<const std::uint32_t> points, int rounds) {
    std::vector<WeightRow> rows(points.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < points.size(); ++k) {
            const std::span<const std::uint32_t> around = skinned.neighbours[points[k]];
            rows[k].clear();
            add_row(rows[k], skinned.rig.weights, points[k], static_cast<float>(around.size()));
            for (const std::uint32_t other : around) add_row(rows[k], skinned.rig.weights, other, 1);
        }
        for (std::size_t k = 0; k < points.size(); ++k) pack_row(rows[k], skinned.rig.weights, points[k]);
    }
}

/// Removes the joint from the points. Those left with little weight are filled from their neighbours, from the boundary
/// inward.
void remove_far_joint(SkinnedSurface& skinned, const WeightBleeding& bleeding, int joint,
                      std::span<const std::uint32_t> points) {
    constexpr float min_remaining = 0.3F;
    const auto without = [&](std::uint32_t point) {
        WeightRow row = unpack_row(skinned.rig.weights, point);
        std::erase_if(row, [&](auto entry) { return skinned.source_joint(entry.joint) == joint; });
        return row;
    };
    std::vector<bool> unknown(skinned.points.size());
    std::vector<std::uint32_t> pending;
    for (const std::uint32_t point : points) {
        unknown[point] = skinned.weight(joint, point) > 1 - min_remaining;
        if (unknown[point]) pending.push_back(point);
        if (!unknown[point]) pack_row(without(point), skinned.rig.weights, point);
    }
    for (bool progress = true; progress;) {
        std::vector<std::uint32_t> filled;
        for (const std::uint32_t point : pending) {
            WeightRow row;
            for (const std::uint32_t other : skinned.neighbours[point]) {
                if (!unknown[other]) add_row(row, without(other));
            }
            if (row.empty()) continue;
            pack_row(row, skinned.rig.weights, point);
            filled.push_back(point);
        }
        for (const std::uint32_t point : filled) unknown[point] = false;
        progress = std::erase_if(pending, [&](std::uint32_t point) { return !unknown[point]; }) > 0;
    }
    for (const std::uint32_t point : pending)
        write_row({{static_cast<std::uint32_t>(bleeding.nearest_bones[point]), 1}}, skinned.rig.weights, point);
    if (points.size() > 1) smooth_weights(skinned, points, 1);
}

/// A gain above 1 narrows the blend, and rounds of smoothing widen it.
struct BlendChange {
    float gain = 1;
    int rounds = 0;
};

/// The odds of the subtree weight in the plane of the pivot: 1 if the skin folds there.
float odds_at_pivot(const SkinnedSurface& skinned, const JointRegion& region) {
    constexpr float band = 0.4F, max_odds = 6;  // The first in radii.
    float on = 1e-12F, off = 1e-12F;
    for (std::size_t k = 0; k < region.members.size(); ++k) {
        const Vec3 offset = region.points[k] - skinned.rig.position(region.joint);
        if (std::abs(dot(offset, skinned.rig.axes[region.joint].along)) > band * region.fold.radius ||
            length(offset) > 2 * region.fold.radius)
            continue;
        on += skinned.areas[region.members[k]] * region.subtree_weights[k];
        off += skinned.areas[region.members[k]] * (1 - region.subtree_weights[k]);
    }
    return std::clamp(on / off, 1 / max_odds, max_odds);
}

void change_blend(SkinnedSurface& skinned, const JointRegion& region, BlendChange change) {
    smooth_weights(skinned, region.members, change.rounds);
    if (change.gain == 1) return;
    // The weight at the pivot is preserved, so the blend contracts toward the joint.
    const float bias = std::pow(odds_at_pivot(skinned, region), change.gain - 1);
    for (std::size_t k = 0; k < region.members.size(); ++k) {
        const float subtree_weight = std::clamp(region.subtree_weights[k], 0.0F, 1.0F);
        const float on = std::pow(subtree_weight, change.gain), off = bias * std::pow(1 - subtree_weight, change.gain);
        set_subtree_weight(skinned, region.joint, region.members[k], on / (on + off));
    }
}

/// A wide blend loses volume and a narrow one strains the skin, so their sum has a minimum in between.
float distortion_of(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                    std::span<const Quat> rotations) {
    constexpr float strain_cost = 0.35F, noise_cost = 20;
    float sum = 0;
    for (const RegionDistortion& result : measure_rotations(backend, skinned, region, rotations)) {
        sum += std::max(0.0F, result.volume_lost) + strain_cost * result.strain;
    }
    return sum / static_cast<float>(rotations.size()) + noise_cost * weight_noise(skinned, region);
}

/// Tries increasingly strong changes, and keeps the last that lowered the distortion.
void improve_joint(Backend& backend, SkinnedSurface& skinned, const PoseFinding& pose_finding,
                   std::span<const std::uint32_t> triangles) {
    constexpr BlendChange narrower[] = {{1.4F, 0}, {2, 0}, {2.8F, 0}, {4, 0}},
                          smoother[] = {{1, 1}, {1, 3}, {1, 8}, {1, 20}};
    constexpr float max_ratio = 0.98F;
    const bool narrows = has_symptom(pose_finding, {"collapse", "candy_wrapper"});
    const JointRegion region = make_region(skinned, pose_finding.joint, triangles);
    const std::span<const Quat> rotations(&pose_finding.rotation, 1);
    const auto restore = [&](const Weights& rows) {
        const std::size_t width = rows.influences;
        for (std::size_t k = 0; k < region.members.size(); ++k) {
            std::copy_n(&rows.joints[k * width], width, &skinned.rig.weights.joints[region.members[k] * width]);
            std::copy_n(&rows.values[k * width], width, &skinned.rig.weights.values[region.members[k] * width]);
        }
    };
    Weights best = region.weights;
    float least = distortion_of(backend, skinned, region, rotations);
    for (const BlendChange change : narrows ? narrower : smoother) {
        change_blend(skinned, region, change);
        JointRegion changed = make_region(skinned, pose_finding.joint, triangles);
        changed.fold = region.fold;
        const float distortion = distortion_of(backend, skinned, changed, rotations);
        restore(region.weights);
        if (distortion > max_ratio * least) break;
        least = distortion;
        best = std::move(changed.weights);
    }
    restore(best);
}

float measure_of(const PoseMetrics& metrics, const PoseFinding& pose_finding) {
    const JointMetrics& measured = metrics.joints[pose_finding.joint];
    const std::string& symptom = pose_finding.finding.symptom;
    if (symptom == "collapse") return measured.collapse.value;
    if (symptom == "candy_wrapper") return measured.candy_wrapper.value;
    if (symptom == "overstretch") return measured.stretch.value;
    if (symptom == "jitter") return measured.noise;
    if (symptom == "weight_bleeding") return measured.measures.far_skin;
    return static_cast<float>(std::ranges::count_if(metrics.bleeding.far_weights, [&](const FarWeight& far) {
        return far.isolated && far.joint == pose_finding.joint;
    }));
}

}  // namespace

void set_subtree_weight(SkinnedSurface& skinned, int joint, std::size_t point, float subtree_weight) {
    WeightRow row = unpack_row(skinned.rig.weights, point);
    float on = 0, off = 0;
    for (const auto entry : row) (skinned.carries(joint, entry.joint) ? on : off) += entry.weight;
    if (on == 0 || off == 0) return;
    for (auto& entry : row)
        entry.weight *= skinned.carries(joint, entry.joint) ? subtree_weight / on : (1 - subtree_weight) / off;
    pack_row(row, skinned.rig.weights, point);
}

std::vector<RepairOutcome> refine_weights(Backend& backend, SkinnedSurface& skinned, const Thresholds& thresholds,
                                          PoseMetrics& metrics, std::vector<PoseFinding>& pose_findings) {
    const auto is_far = [](const PoseFinding& c) { return has_symptom(c, {"weight_bleeding", "stray_vertex"}); };
    const auto is_blend = [](const PoseFinding& c) {
        return has_symptom(c, {"collapse", "candy_wrapper", "jitter", "overstretch"});
    };
    std::erase_if(pose_findings, [&](const PoseFinding& c) { return !is_far(c) && !is_blend(c); });
    const std::vector<PoseFinding> repairable = std::move(pose_findings);
    if (!repairable.empty()) {
        const Weights before = skinned.rig.weights;
        for (const PoseFinding& pose_finding : repairable) {
            if (is_far(pose_finding))
                remove_far_joint(skinned, metrics.bleeding, pose_finding.joint, pose_finding.points);
        }
        if (std::ranges::any_of(repairable, is_far)) measure_bleeding(skinned, metrics);
        const Csr<std::uint32_t> regions = region_triangles(skinned, bleeding_points(skinned, metrics.bleeding));
        for (const PoseFinding& pose_finding : repairable) {
            if (is_blend(pose_finding)) improve_joint(backend, skinned, pose_finding, regions[pose_finding.joint]);
        }
        // Smoothing can widen a region. Only joints whose skin changed are measured again.
        const Csr<std::uint32_t> now = region_triangles(skinned, bleeding_points(skinned, metrics.bleeding));
        const auto changed = [&](std::uint32_t index) {
            return !same_row(before, skinned.rig.weights, skinned.triangles[index].a);
        };
        for (const int joint : skinned.rig.order) {
            if (skinned.rig.axes[joint].driven) continue;
            if (now[joint].size() == regions[joint].size() && std::ranges::none_of(now[joint], changed)) continue;
            measure_joint(backend, skinned, make_region(skinned, joint, now[joint]), metrics);
        }
    }
    pose_findings = pose_findings_of(skinned, metrics, thresholds);
    std::vector<RepairOutcome> outcomes;
    for (const PoseFinding& pose_finding : repairable) {
        const RigFinding& finding = pose_finding.finding;
        const float after = measure_of(metrics, pose_finding);
        if (after != finding.value)
            outcomes.push_back({"weights", finding.joint, finding.symptom, finding.value, after});
    }
    return outcomes;
}

}  // namespace sinew
