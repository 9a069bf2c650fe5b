#include "skinning/repair/refinement.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

bool has_symptom(const RigFinding& finding, std::initializer_list<std::string_view> symptoms) {
    return std::ranges::count(symptoms, finding.symptom) > 0;
}

bool is_far_weight(const RigFinding& finding) {
    return has_symptom(finding, {"weight_bleeding", "stray_vertex"});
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

/// The changes to try on a finding, the gentlest first.
std::span<const BlendChange> changes_for(const RigFinding& finding) {
    static constexpr BlendChange narrower[] = {{1.4F, 0}, {2, 0}, {2.8F, 0}, {4, 0}},
                                 smoother[] = {{1, 1}, {1, 3}, {1, 8}, {1, 20}};
    if (has_symptom(finding, {"collapse", "candy_wrapper"})) return narrower;
    if (has_symptom(finding, {"jitter", "overstretch"})) return smoother;
    return {};
}

/// The joint's region as it is, and then after each change. The weights are left as they were.
void add_candidates(SkinnedSurface& skinned, const PoseFinding& pose_finding, std::span<const std::uint32_t> triangles,
                    std::vector<JointRegion>& candidates) {
    const JointRegion region = make_region(skinned, pose_finding.joint, triangles);
    candidates.push_back(region);
    Weights& weights = skinned.rig.weights;
    const std::size_t width = weights.influences;
    for (const BlendChange change : changes_for(pose_finding.finding)) {
        change_blend(skinned, region, change);
        // All are measured against one volume.
        Fold& fold = candidates.emplace_back(make_region(skinned, pose_finding.joint, triangles)).fold;
        fold = {region.fold.centre, region.fold.length, region.fold.radius, region.fold.span, fold.blend};
        for (std::size_t k = 0; k < region.members.size(); ++k) {
            std::copy_n(&region.weights.joints[k * width], width, &weights.joints[region.members[k] * width]);
            std::copy_n(&region.weights.values[k * width], width, &weights.values[region.members[k] * width]);
        }
    }
}

/// A wide blend loses volume and a narrow one strains the skin, so their sum has a minimum in between.
float distortion_of(const JointRegion& region, const RegionDistortion& result) {
    constexpr float strain_cost = 0.35F, noise_cost = 20;
    return std::max(0.0F, result.volume_lost) + strain_cost * result.strain + noise_cost * weight_noise(region);
}

/// Tries increasingly strong changes on every finding at once, and makes the last that lowered each one's distortion.
void improve_blends(Backend& backend, SkinnedSurface& skinned, std::span<const PoseFinding> pose_findings,
                    const Csr<std::uint32_t>& regions) {
    constexpr float max_ratio = 0.98F, margin = 0.85F;
    std::vector<JointRegion> candidates;
    std::vector<Quat> rotations;
    for (const PoseFinding& pose_finding : pose_findings) {
        add_candidates(skinned, pose_finding, regions[pose_finding.joint], candidates);
        rotations.resize(candidates.size(), pose_finding.rotation);
    }
    const std::vector<RegionDistortion> results = measure_regions(backend, skinned, candidates, rotations);
    std::size_t first = 0;
    for (const PoseFinding& pose_finding : pose_findings) {
        const std::span<const BlendChange> changes = changes_for(pose_finding.finding);
        // A pinch that is still a finding is worth more strain. The fold's blend shows how much of it is left.
        const RigFinding& finding = pose_finding.finding;
        const auto still_pinched = [&](std::size_t k) {
            return finding.severity != Verdict::pass && has_symptom(finding, {"collapse", "candy_wrapper"}) &&
                   finding.value * candidates[first + k].fold.blend >
                       margin * finding.limit * candidates[first].fold.blend;
        };
        // So is a ripple, but only the smoothing that reaches a few edges.
        const auto still_ripples = [&](std::size_t k) {
            return finding.severity != Verdict::pass && finding.symptom == "jitter" && changes[k].rounds <= 3 &&
                   weight_noise(candidates[first + k]) > margin * finding.limit;
        };
        std::size_t kept = 0;
        for (float least = distortion_of(candidates[first], results[first]); kept < changes.size(); ++kept) {
            const float distortion = distortion_of(candidates[first + kept + 1], results[first + kept + 1]);
            if (distortion > max_ratio * least && !still_pinched(kept) && !still_ripples(kept)) break;
            least = distortion;
        }
        if (kept > 0)
            change_blend(skinned, make_region(skinned, pose_finding.joint, regions[pose_finding.joint]),
                         changes[kept - 1]);
        first += changes.size() + 1;
    }
}

/// Far weights go first, since they distort every other measure.
void mend_findings(Backend& backend, SkinnedSurface& skinned, WeightBleeding bleeding,
                   std::span<PoseFinding> findings) {
    const auto blends = std::ranges::stable_partition(findings, is_far_weight, &PoseFinding::finding);
    for (const PoseFinding& far : findings.first(findings.size() - blends.size()))
        remove_far_joint(skinned, bleeding, far.joint, far.points);
    if (blends.empty()) return;
    if (blends.size() < findings.size())
        bleeding = find_weight_bleeding(backend, *staged_mesh(backend, skinned), skinned);
    improve_blends(backend, skinned, blends, region_triangles(skinned, bleeding_points(skinned, bleeding)));
}

float measure_of(const SkinnedSurface& skinned, const PoseMetrics& metrics, const PoseFinding& pose_finding) {
    const JointMetrics& measured = metrics.joints[pose_finding.joint];
    const std::string& symptom = pose_finding.finding.symptom;
    if (symptom == "collapse") return measured.collapse.value;
    if (symptom == "candy_wrapper") return measured.candy_wrapper.value;
    if (symptom == "overstretch") return measured.stretch.value;
    if (symptom == "jitter") return measured.noise;
    float sum = 0;
    for (const FarWeight& far : metrics.bleeding.far_weights) {
        if (far.joint == pose_finding.joint && far.isolated == (symptom == "stray_vertex"))
            sum += far.isolated ? 1 : drag_of(skinned, far);
    }
    return sum;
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

bool weights_can_mend(const RigFinding& finding) {
    return is_far_weight(finding) || !changes_for(finding).empty();
}

std::vector<RepairOutcome> refine_weights(Backend& backend, SkinnedSurface& skinned, const Thresholds& thresholds,
                                          TestDepth depth, Verdict least) {
    // A change shifts the weights around it, which the next round catches.
    constexpr int rounds = 4;
    PoseMetrics metrics = measure_rig(backend, skinned, depth);
    std::vector<PoseFinding> tried;
    for (int round = 0; round < rounds; ++round, least = Verdict::warn) {
        std::vector<PoseFinding> mendable = pose_findings_of(skinned, metrics, thresholds);
        std::erase_if(mendable, [&](const PoseFinding& found) {
            return found.finding.severity < least || !weights_can_mend(found.finding);
        });
        if (mendable.empty()) break;
        mend_findings(backend, skinned, std::move(metrics.bleeding), mendable);
        metrics = measure_rig(backend, skinned, depth);
        for (PoseFinding& found : mendable) {
            const auto same = [&](const PoseFinding& other) {
                return other.joint == found.joint && other.finding.symptom == found.finding.symptom;
            };
            if (std::ranges::none_of(tried, same)) tried.push_back(std::move(found));
        }
    }
    std::vector<RepairOutcome> outcomes;
    for (const PoseFinding& pose_finding : tried) {
        const RigFinding& finding = pose_finding.finding;
        const float after = measure_of(skinned, metrics, pose_finding);
        if (after != finding.value)
            outcomes.push_back({"weights", finding.joint, finding.symptom, finding.value, after});
    }
    return outcomes;
}

}  // namespace sinew
