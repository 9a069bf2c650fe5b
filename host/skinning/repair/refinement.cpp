#include "skinning/repair/refinement.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

bool has_symptom(const Complaint& complaint, std::initializer_list<std::string_view> symptoms) {
    return std::ranges::count(symptoms, complaint.finding.symptom) > 0;
}

/// Moves each point's weights half way to the mean of its neighbours'.
void smooth_weights(Subject& subject, std::span<const std::uint32_t> points, int rounds) {
    std::vector<WeightRow> rows(points.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < points.size(); ++k) {
            const std::span<const std::uint32_t> around = subject.neighbours[points[k]];
            rows[k].clear();
            add_row(rows[k], subject.rig.weights, points[k], static_cast<float>(around.size()));
            for (const std::uint32_t other : around) add_row(rows[k], subject.rig.weights, other, 1);
        }
        for (std::size_t k = 0; k < points.size(); ++k) pack_row(rows[k], subject.rig.weights, points[k]);
    }
}

/// Takes the joint off the points. One that is left with little is filled in from its neighbours, from the rim inward.
void remove_far_joint(Subject& subject, const ReachSurvey& reach, int joint, std::span<const std::uint32_t> points) {
    constexpr float enough = 0.3F;
    const auto without = [&](std::uint32_t point) {
        WeightRow row = unpack_row(subject.rig.weights, point);
        std::erase_if(row, [&](auto entry) { return subject.helped(entry.joint) == joint; });
        return row;
    };
    std::vector<bool> blank(subject.points.size());
    std::vector<std::uint32_t> waiting;
    for (const std::uint32_t point : points) {
        blank[point] = subject.weight(joint, point) > 1 - enough;
        if (blank[point]) waiting.push_back(point);
        if (!blank[point]) pack_row(without(point), subject.rig.weights, point);
    }
    for (bool progress = true; progress;) {
        std::vector<std::uint32_t> filled;
        for (const std::uint32_t point : waiting) {
            WeightRow row;
            for (const std::uint32_t other : subject.neighbours[point]) {
                if (!blank[other]) add_row(row, without(other));
            }
            if (row.empty()) continue;
            pack_row(row, subject.rig.weights, point);
            filled.push_back(point);
        }
        for (const std::uint32_t point : filled) blank[point] = false;
        progress = std::erase_if(waiting, [&](std::uint32_t point) { return !blank[point]; }) > 0;
    }
    for (const std::uint32_t point : waiting)
        write_row({{static_cast<std::uint32_t>(reach.homes[point]), 1}}, subject.rig.weights, point);
    if (points.size() > 1) smooth_weights(subject, points, 1);
}

/// A gain above 1 narrows the blend, and rounds of smoothing widen it.
struct BlendChange {
    float gain = 1;
    int rounds = 0;
};

/// The odds of the grip where the limb passes the pivot. They are even if the skin folds there.
float odds_at_pivot(const Subject& subject, const JointZone& zone) {
    constexpr float band = 0.4F, most = 6;  // The first in radii.
    float on = 1e-12F, off = 1e-12F;
    for (std::size_t k = 0; k < zone.members.size(); ++k) {
        const Vec3 offset = zone.points[k] - subject.rig.position(zone.joint);
        if (std::abs(dot(offset, subject.rig.axes[zone.joint].along)) > band * zone.fold.radius ||
            length(offset) > 2 * zone.fold.radius)
            continue;
        on += subject.areas[zone.members[k]] * zone.grips[k];
        off += subject.areas[zone.members[k]] * (1 - zone.grips[k]);
    }
    return std::clamp(on / off, 1 / most, most);
}

void change_blend(Subject& subject, const JointZone& zone, BlendChange change) {
    smooth_weights(subject, zone.members, change.rounds);
    if (change.gain == 1) return;
    // The grip at the pivot stays as it is, so the blend draws in toward the joint.
    const float bias = std::pow(odds_at_pivot(subject, zone), change.gain - 1);
    for (std::size_t k = 0; k < zone.members.size(); ++k) {
        const float grip = std::clamp(zone.grips[k], 0.0F, 1.0F);
        const float on = std::pow(grip, change.gain), off = bias * std::pow(1 - grip, change.gain);
        set_grip(subject, zone.joint, zone.members[k], on / (on + off));
    }
}

/// A wide blend loses volume and a narrow one strains the skin, so their sum has a least between the two.
float distortion_of(Backend& backend, const Subject& subject, const JointZone& zone, std::span<const Quat> turns) {
    constexpr float strain_price = 0.35F, noise_price = 20;
    float sum = 0;
    for (const TrialResult& result : try_turns(backend, subject, zone, turns)) {
        sum += std::max(0.0F, result.volume_lost) + strain_price * result.strain;
    }
    return sum / static_cast<float>(turns.size()) + noise_price * weight_noise(subject, zone);
}

/// Tries ever greater changes, and keeps the last that lowered the distortion.
void improve_joint(Backend& backend, Subject& subject, const Complaint& complaint,
                   std::span<const std::uint32_t> triangles) {
    constexpr BlendChange narrower[] = {{1.4F, 0}, {2, 0}, {2.8F, 0}, {4, 0}},
                          smoother[] = {{1, 1}, {1, 3}, {1, 8}, {1, 20}};
    constexpr float worthwhile = 0.98F;
    const bool narrows = has_symptom(complaint, {"collapse", "candy_wrapper"});
    const JointZone zone = make_zone(subject, complaint.joint, triangles);
    const std::span<const Quat> turns(&complaint.turn, 1);
    const auto restore = [&](const Weights& rows) {
        const std::size_t width = rows.influences;
        for (std::size_t k = 0; k < zone.members.size(); ++k) {
            std::copy_n(&rows.joints[k * width], width, &subject.rig.weights.joints[zone.members[k] * width]);
            std::copy_n(&rows.values[k * width], width, &subject.rig.weights.values[zone.members[k] * width]);
        }
    };
    Weights best = zone.weights;
    float least = distortion_of(backend, subject, zone, turns);
    for (const BlendChange change : narrows ? narrower : smoother) {
        change_blend(subject, zone, change);
        JointZone changed = make_zone(subject, complaint.joint, triangles);
        changed.fold = zone.fold;
        const float distortion = distortion_of(backend, subject, changed, turns);
        restore(zone.weights);
        if (distortion > worthwhile * least) break;
        least = distortion;
        best = std::move(changed.weights);
    }
    restore(best);
}

float measure_of(const Examination& examination, const Complaint& complaint) {
    const JointReading& reading = examination.joints[complaint.joint];
    const std::string& symptom = complaint.finding.symptom;
    if (symptom == "collapse") return reading.collapse.value;
    if (symptom == "candy_wrapper") return reading.wringing.value;
    if (symptom == "overstretch") return reading.stretch.value;
    if (symptom == "jitter") return reading.noise;
    if (symptom == "weight_bleeding") return reading.measures.far_skin;
    return static_cast<float>(std::ranges::count_if(
        examination.reach.far_weights, [&](const FarWeight& far) { return far.lone && far.joint == complaint.joint; }));
}

}  // namespace

void set_grip(Subject& subject, int joint, std::size_t point, float grip) {
    WeightRow row = unpack_row(subject.rig.weights, point);
    float on = 0, off = 0;
    for (const auto entry : row) (subject.carries(joint, entry.joint) ? on : off) += entry.weight;
    if (on == 0 || off == 0) return;
    for (auto& entry : row) entry.weight *= subject.carries(joint, entry.joint) ? grip / on : (1 - grip) / off;
    pack_row(row, subject.rig.weights, point);
}

std::vector<RepairOutcome> refine_weights(Backend& backend, Subject& subject, const Thresholds& thresholds,
                                          Examination& examination, std::vector<Complaint>& complaints) {
    const auto is_far = [](const Complaint& c) { return has_symptom(c, {"weight_bleeding", "stray_vertex"}); };
    const auto is_blend = [](const Complaint& c) {
        return has_symptom(c, {"collapse", "candy_wrapper", "jitter", "overstretch"});
    };
    std::erase_if(complaints, [&](const Complaint& c) { return !is_far(c) && !is_blend(c); });
    const std::vector<Complaint> treated = std::move(complaints);
    if (!treated.empty()) {
        const Weights before = subject.rig.weights;
        for (const Complaint& complaint : treated) {
            if (is_far(complaint)) remove_far_joint(subject, examination.reach, complaint.joint, complaint.points);
        }
        if (std::ranges::any_of(treated, is_far)) examine_reach(subject, examination);
        const Csr<std::uint32_t> zones = zone_triangles(subject, tainted_points(subject, examination.reach));
        for (const Complaint& complaint : treated) {
            if (is_blend(complaint)) improve_joint(backend, subject, complaint, zones[complaint.joint]);
        }
        // Smoothing can widen a zone. Only the joints whose skin changed need another look.
        const Csr<std::uint32_t> now = zone_triangles(subject, tainted_points(subject, examination.reach));
        const auto changed = [&](std::uint32_t index) {
            return !same_row(before, subject.rig.weights, subject.triangles[index].a);
        };
        for (const int joint : subject.rig.order) {
            if (subject.rig.axes[joint].driven) continue;
            if (now[joint].size() == zones[joint].size() && std::ranges::none_of(now[joint], changed)) continue;
            examine_joint(backend, subject, make_zone(subject, joint, now[joint]), examination);
        }
    }
    complaints = judge(subject, examination, thresholds);
    std::vector<RepairOutcome> outcomes;
    for (const Complaint& complaint : treated) {
        const RigFinding& finding = complaint.finding;
        const float after = measure_of(examination, complaint);
        if (after != finding.value)
            outcomes.push_back({"weights", finding.joint, finding.symptom, finding.value, after});
    }
    return outcomes;
}

}  // namespace sinew
