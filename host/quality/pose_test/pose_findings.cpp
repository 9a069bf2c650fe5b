#include "quality/pose_test/pose_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/rotation.hpp"
#include "quality/pose_test/thresholds.hpp"

namespace sinew {
namespace {

/// The anatomical name of the joint at a bone's head.
std::string common_name(const Rig& rig, int joint) {
    constexpr std::pair<BodyPart, const char*> names[] = {
        {BodyPart::upper_arm, "shoulder"}, {BodyPart::forearm, "elbow"}, {BodyPart::hand, "wrist"},
        {BodyPart::thigh, "hip"},          {BodyPart::shin, "knee"},     {BodyPart::foot, "ankle"}};
    const Role role = rig.role(joint);
    for (const auto& [part, name] : names) {
        if (role.is(part)) return fmt::format("The {} {}", role.side > 0 ? "left" : "right", name);
    }
    return "The joint";
}

/// A factor on a pivot's distance from its fold. The fold is asymmetric where a limb meets the trunk, a hand or a foot,
/// and a clavicle or jaw correctly pivots far from any fold.
float pivot_strictness(const Rig& rig, int joint) {
    const Role role = rig.role(joint);
    if (role.is(BodyPart::forearm, BodyPart::shin)) return 1;
    if (role.is(BodyPart::hand, BodyPart::foot)) return 0.8F;
    if (role.is(BodyPart::leg, BodyPart::wing)) return 0.7F;
    if (role.is(BodyPart::upper_arm, BodyPart::thigh)) return rig.plan == Plan::biped ? 0.8F : 0.6F;
    if (role.is(BodyPart::clavicle, BodyPart::pelvis, BodyPart::belly, BodyPart::jaw, BodyPart::eye, BodyPart::ear,
                BodyPart::hips))
        return 0;
    const int carrier = rig.axes[joint].carrier;
    return carrier >= 0 && rig.axes[carrier].next == joint ? (role.side == 0 ? 0.5F : 0.7F) : 0;
}

/// The worst that a symptom can be at a joint. Little skin is at stake on a thin joint or an extremity, long faces are
/// a low-polygon style except where a limb folds double with no loop nearby, and the range of a joint with no role is a
/// guess.
Verdict worst_severity(Role role, const Fold& fold, const RigFinding& finding) {
    if (role.is(BodyPart::belly, BodyPart::ribs, BodyPart::feather)) return Verdict::pass;  // They hardly turn.
    const bool slight = fold.radius <= min_significant_radius || role.is_finger() ||
                        role.is(BodyPart::toe, BodyPart::fin, BodyPart::dorsal);
    if (slight) return finding.symptom == "jitter" ? Verdict::warn : Verdict::pass;
    const bool lacks_loop = role.is(BodyPart::forearm, BodyPart::shin) && fold.gap > fold.radius;
    if (finding.symptom == "too_few_loops" && !lacks_loop) return Verdict::pass;
    return role.empty() ? Verdict::warn : Verdict::fail;
}

class FindingBuilder {
public:
    FindingBuilder(const SkinnedSurface& skinned, const PoseMetrics& metrics, const Thresholds& thresholds)
        : skinned_(skinned), rig_(skinned.rig), metrics_(metrics), thresholds_(thresholds) {}

    bool check_rigidity();
    void check_far_weights();
    void check_webs();
    void check_joint(int joint);
    void merge_pivots();

    std::vector<PoseFinding> pose_findings;

private:
    /// Null if the value passes.
    PoseFinding* report(const char* symptom, float value, int joint, Vec3 point, const std::string& description);
    PoseFinding* report(const char* symptom, const Peak& peak, int joint, const std::string& description);
    [[nodiscard]] const std::string& name(int joint) const { return rig_.skeleton.joints[joint].name; }

    const SkinnedSurface& skinned_;
    const Rig& rig_;
    const PoseMetrics& metrics_;
    const Thresholds& thresholds_;
};

PoseFinding* FindingBuilder::report(const char* symptom, float value, int joint, Vec3 point,
                                    const std::string& description) {
    std::optional<RigFinding> finding = threshold_finding(thresholds_, symptom, value);
    if (!finding) return nullptr;
    finding->joint = name(joint);
    finding->position = skinned_.frame.to_world(point);
    finding->description = description;
    const std::vector<Quat> sweep = sweep_of(rig_, joint);
    return &pose_findings.emplace_back(PoseFinding{std::move(*finding), joint, sweep.empty() ? Quat{} : sweep.front()});
}

PoseFinding* FindingBuilder::report(const char* symptom, const Peak& peak, int joint, const std::string& description) {
    PoseFinding* added = report(symptom, peak.value, joint, rig_.position(joint), description);
    if (added == nullptr) return nullptr;
    added->finding.pose = peak.pose;
    added->rotation = peak.rotation;
    return added;
}

/// Returns whether the whole body is rigid, which makes the other checks meaningless.
bool FindingBuilder::check_rigidity() {
    constexpr float whole = 0.995F;
    const std::vector<SkinPatch>& held = metrics_.bleeding.held;
    const auto most = static_cast<int>(std::ranges::max_element(held, {}, &SkinPatch::share) - held.begin());
    if (held[most].share > whole) {
        report("rigid_bind", std::min(held[most].share, 1.0F), most, held[most].centre,
               "This one joint holds all the skin, so nothing bends.");
        return true;
    }
    for (const int joint : rig_.order) {
        const SkinPatch& skin = metrics_.bleeding.unmoved[joint];
        if (skin.share == 0 || rig_.role(joint).is_spring()) continue;
        report("rigid_bind", skin.share, joint, skin.centre,
               fmt::format("The joint moves nothing, though {:.0f}% of the skin lies on it.", 100 * skin.share));
    }
    return false;
}

void FindingBuilder::check_far_weights() {
    std::map<std::pair<int, bool>, std::vector<FarWeight>> groups;
    for (const FarWeight& far : metrics_.bleeding.far_weights) groups[{far.joint, far.isolated}].push_back(far);
    for (const auto& [key, group] : groups) {
        const auto [joint, isolated] = key;
        const auto weighted_area = [&](const FarWeight& far) { return drag_of(skinned_, far); };
        float share = 0, drag = 0;
        for (const FarWeight& far : group) {
            share += far.weight * skinned_.areas[far.point];
            drag += weighted_area(far);
        }
        const FarWeight worst = std::ranges::max(group, {}, weighted_area);
        const Vec3 point = skinned_.points[worst.point];
        PoseFinding* added =
            isolated
                ? report("stray_vertex", static_cast<float>(group.size()), joint, point,
                         fmt::format("The joint pulls a spike out of the skin on \"{}\".", name(worst.nearest_bone)))
                : report("weight_bleeding", drag, joint, point,
                         fmt::format("The joint drags {:.1f}% of the skin from afar, as on \"{}\".", 100 * share,
                                     name(worst.nearest_bone)));
        if (added == nullptr) continue;
        for (const FarWeight& far : group) added->points.push_back(far.point);
    }
}

/// One bridge may run along several bones, so webs between the same two limbs count as one.
void FindingBuilder::check_webs() {
    const auto limb_of = [&](int joint, int other) {
        if (skinned_.carries(joint, other)) return -1;
        for (int above = 0; (above = rig_.axes[joint].carrier) >= 0 && !skinned_.carries(above, other);) joint = above;
        return joint;
    };
    std::map<std::pair<int, int>, std::vector<const Webbing*>> groups;
    // Skin between the legs that a skirt's chains help to move is its lining, which is meant to stretch.
    const std::vector<bool> on_skirt = points_moved_by(skinned_, {BodyPart::skirt});
    const auto follows_skirt = [&](std::uint32_t point) { return on_skirt[point]; };
    const auto is_lining = [&](const Webbing& web) {
        const auto on_leg = [&](int joint) { return rig_.role(joint).is(BodyPart::thigh, BodyPart::shin); };
        return on_leg(web.joint) && on_leg(web.other) && std::ranges::any_of(web.points, follows_skirt);
    };
    for (const Webbing& web : metrics_.bleeding.webs) {
        if (is_lining(web)) continue;
        groups[std::minmax({limb_of(web.joint, web.other), limb_of(web.other, web.joint)})].push_back(&web);
    }
    for (const auto& [limbs, group] : groups) {
        float length = 0;
        for (const Webbing* web : group) length += web->length;
        const Webbing& widest = *std::ranges::max(group, {}, &Webbing::length);
        PoseFinding* added =
            report("webbing", length, widest.joint, widest.centre,
                   fmt::format("Skin joins it to \"{}\", and stretches into a web as they part.", name(widest.other)));
        if (added == nullptr) continue;
        for (const Webbing* web : group) std::ranges::copy(web->points, std::back_inserter(added->points));
    }
}

void FindingBuilder::check_joint(int joint) {
    const JointMetrics& measured = metrics_.joints[joint];
    const Fold& fold = measured.fold;
    const JointRange range = range_of(rig_, joint);
    const Role role = rig_.role(joint);
    if (range.most_bend == range.least_bend || role.is_spring() || role.is(BodyPart::socket)) return;
    const std::string joint_name = common_name(rig_, joint);
    const Vec3 pivot = rig_.position(joint);
    const std::size_t first = pose_findings.size();
    report("jitter", measured.noise, joint, pivot, joint_name + " makes its skin ripple as it turns.");
    const float span = fold.radius > 0 ? fold.span / fold.radius : 0;
    const bool bends_far = range.most_bend - range.least_bend > radians(85);
    const bool hinges = role.is(BodyPart::forearm, BodyPart::shin);
    const bool coarse =
        bends_far && (hinges || (fold.ring && fold.radius > min_significant_radius)) &&
        report("too_few_loops", span, joint, pivot,
               fmt::format("{} bends across faces that are {:.1f} radii long.", joint_name, span)) != nullptr;
    if (fold.ring) {
        const float offset = distance(fold.centre, pivot) / fold.radius;
        // The fold's position along the limb is uncertain by half a triangle, and artists often slide it there.
        const float along = std::abs(dot(fold.centre - pivot, fold.axis)) / fold.radius;
        const float across = std::sqrt(std::max(0.0F, offset * offset - along * along));
        const float min_offset = std::hypot(across, 0.5F * std::max(0.0F, along - 0.5F * span));
        // Very small offsets are noise.
        const bool significant = distance(fold.centre, pivot) > min_significant_radius;
        report("wrong_pivot", significant ? min_offset * pivot_strictness(rig_, joint) : 0, joint, pivot,
               fmt::format("{} turns about a point {:.1f} radii from where its skin folds.", joint_name, offset));
        if (!coarse && fold.radius > min_significant_radius && pivot_strictness(rig_, joint) > 0) {
            report("collapse", measured.collapse, joint,
                   fmt::format("{} is pinched as it bends, and loses {:.0f}% of its volume.", joint_name,
                               100 * measured.measures.volume_lost));
            report("candy_wrapper", measured.candy_wrapper, joint,
                   fmt::format("{} is wrung thin as it twists, and loses {:.0f}% of its volume.", joint_name,
                               100 * measured.measures.twist_volume_lost));
        }
    }
    const auto is_note = [](const PoseFinding& found) { return found.finding.severity == Verdict::pass; };
    if (std::ranges::all_of(std::span(pose_findings).subspan(first), is_note) && fold.radius > min_significant_radius) {
        report("overstretch", measured.stretch, joint,
               fmt::format("{} stretches its skin to {:.0f} times its length.", joint_name, measured.stretch.value));
        if (fold.ring)
            report("flipped_triangles", measured.flips, joint,
                   fmt::format("{} turns {} triangles inside out.", joint_name, measured.measures.flipped));
    }
    for (PoseFinding& found : std::span(pose_findings).subspan(first)) {
        RigFinding& finding = found.finding;
        const Verdict worst = worst_severity(role, fold, finding);
        if (finding.severity <= worst) continue;
        finding.severity = worst;
        finding.limit = thresholds_.at(finding.symptom).warn;
    }
    report("self_intersection", measured.crossing, joint,
           fmt::format("{} drives {} triangles through other skin.", joint_name, measured.measures.intersecting));
}

/// If most pivots have the same offset, report one displaced skeleton instead.
void FindingBuilder::merge_pivots() {
    const auto is_pivot = [](const PoseFinding& pose_finding) { return pose_finding.finding.symptom == "wrong_pivot"; };
    const auto count = static_cast<float>(std::ranges::count_if(pose_findings, is_pivot));
    if (count < 4) return;
    Vec3 mean;
    float rings = 0, spread = 0;
    for (const int joint : rig_.order) {
        const Fold& fold = metrics_.joints[joint].fold;
        if (!fold.ring) continue;
        mean += rig_.position(joint) - fold.centre;
        spread += distance(rig_.position(joint), fold.centre);
        ++rings;
    }
    if (length(mean) < 0.8F * spread) return;
    const int root = rig_.order.front();
    const float mean_offset = length(mean) / rings;
    if (report("rest_offset", mean_offset, root, rig_.position(root),
               fmt::format("The whole skeleton lies {:.0f}% of the body's length off its skin.", 100 * mean_offset))) {
        std::erase_if(pose_findings, is_pivot);
    }
}

}  // namespace

std::vector<PoseFinding> pose_findings_of(const SkinnedSurface& skinned, const PoseMetrics& metrics,
                                          const Thresholds& thresholds) {
    FindingBuilder builder(skinned, metrics, thresholds);
    if (builder.check_rigidity()) return builder.pose_findings;
    builder.check_far_weights();
    builder.check_webs();
    for (const int joint : skinned.rig.order) builder.check_joint(joint);
    builder.merge_pivots();
    std::ranges::stable_sort(builder.pose_findings, std::greater{},
                             [](const PoseFinding& pose_finding) { return pose_finding.finding.severity; });
    return builder.pose_findings;
}

Diagnosis diagnosis_of(const SkinnedSurface& skinned, const PoseMetrics& metrics,
                       std::span<const PoseFinding> pose_findings, std::vector<RigFinding> earlier) {
    Diagnosis diagnosis{
        .full = metrics.depth == TestDepth::everything, .findings = std::move(earlier), .poses = metrics.pose_measures};
    const Quat to_world = skinned.frame.orientation;
    for (const PoseFinding& pose_finding : pose_findings) {
        diagnosis.findings.emplace_back(pose_finding.finding).turn =
            to_world * pose_finding.rotation * inverse(to_world);
    }
    for (std::size_t joint = 0; joint < skinned.rig.size(); ++joint) {
        if (!skinned.rig.axes[joint].driven) diagnosis.joints.push_back(metrics.joints[joint].measures);
    }
    set_verdict(diagnosis);
    return diagnosis;
}

}  // namespace sinew
