#include "quality/pose_test/judgement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/rotation.hpp"
#include "quality/pose_test/symptoms.hpp"

namespace sinew {
namespace {

/// What people call the joint at the head of a bone.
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

/// How much of a pivot's distance from its fold counts. Where a limb joins the trunk the fold is lopsided, and a
/// collar bone or a jaw rightly turns about a point far from any fold.
float pivot_strictness(const Rig& rig, int joint) {
    const Role role = rig.role(joint);
    if (role.is(BodyPart::forearm, BodyPart::shin, BodyPart::hand, BodyPart::foot)) return 1;
    if (role.is(BodyPart::upper_arm, BodyPart::thigh)) return rig.plan == Plan::biped ? 0.8F : 0.6F;
    if (role.is(BodyPart::clavicle, BodyPart::pelvis, BodyPart::belly, BodyPart::jaw, BodyPart::eye, BodyPart::ear,
                BodyPart::hips))
        return 0;
    const int carrier = rig.axes[joint].carrier;
    return carrier >= 0 && rig.axes[carrier].next == joint ? (role.side == 0 ? 0.5F : 0.7F) : 0;
}

class Judge {
public:
    Judge(const Subject& subject, const Examination& examination, const Thresholds& thresholds)
        : subject_(subject), rig_(subject.rig), examination_(examination), thresholds_(thresholds) {}

    bool judge_rigidity();
    void judge_far_weights();
    void judge_webs();
    void judge_joint(int joint);
    void merge_pivots();

    std::vector<Complaint> complaints;

private:
    /// Null if the value passes.
    Complaint* complain(const char* symptom, float value, int joint, Vec3 place, const std::string& description);
    Complaint* complain(const char* symptom, const Peak& peak, int joint, const std::string& description);
    [[nodiscard]] const std::string& name(int joint) const { return rig_.skeleton.joints[joint].name; }

    const Subject& subject_;
    const Rig& rig_;
    const Examination& examination_;
    const Thresholds& thresholds_;
};

Complaint* Judge::complain(const char* symptom, float value, int joint, Vec3 place, const std::string& description) {
    std::optional<RigFinding> finding = judged(thresholds_, symptom, value);
    if (!finding) return nullptr;
    finding->joint = name(joint);
    finding->position = subject_.frame.to_world(place);
    finding->description = description;
    const std::vector<Quat> sweep = sweep_of(rig_, joint);
    return &complaints.emplace_back(Complaint{std::move(*finding), joint, sweep.empty() ? Quat{} : sweep.front()});
}

Complaint* Judge::complain(const char* symptom, const Peak& peak, int joint, const std::string& description) {
    Complaint* made = complain(symptom, peak.value, joint, rig_.position(joint), description);
    if (made == nullptr) return nullptr;
    made->finding.pose = peak.pose;
    made->turn = peak.turn;
    return made;
}

/// Whether the whole body is rigid, so that nothing else can be learnt.
bool Judge::judge_rigidity() {
    constexpr float whole = 0.995F;
    const std::vector<Lump>& held = examination_.reach.held;
    const auto most = static_cast<int>(std::ranges::max_element(held, {}, &Lump::share) - held.begin());
    if (held[most].share > whole) {
        complain("rigid_bind", std::min(held[most].share, 1.0F), most, held[most].centre,
                 "This one joint holds all the skin, so nothing bends.");
        return true;
    }
    for (const int joint : rig_.order) {
        const Lump& skin = examination_.reach.unmoved[joint];
        complain("rigid_bind", skin.share, joint, skin.centre,
                 fmt::format("The joint moves nothing, though {:.0f}% of the skin lies on it.", 100 * skin.share));
    }
    return false;
}

void Judge::judge_far_weights() {
    std::map<std::pair<int, bool>, std::vector<FarWeight>> groups;
    for (const FarWeight& far : examination_.reach.far_weights) groups[{far.joint, far.lone}].push_back(far);
    for (const auto& [key, group] : groups) {
        const auto [joint, lone] = key;
        const auto pull = [&](const FarWeight& far) { return far.weight * subject_.areas[far.point]; };
        float share = 0;
        for (const FarWeight& far : group) share += pull(far);
        const FarWeight worst = std::ranges::max(group, {}, pull);
        const Vec3 place = subject_.points[worst.point];
        Complaint* made =
            lone ? complain("stray_vertex", static_cast<float>(group.size()), joint, place,
                            fmt::format("The joint pulls a spike out of the skin on \"{}\".", name(worst.home)))
                 : complain("weight_bleeding", share, joint, place,
                            fmt::format("The joint drags {:.1f}% of the skin from afar, as on \"{}\".", 100 * share,
                                        name(worst.home)));
        if (made == nullptr) continue;
        for (const FarWeight& far : group) made->points.push_back(far.point);
    }
}

/// One bridge may run along several bones, so webs between the same two limbs count as one.
void Judge::judge_webs() {
    const auto limb_of = [&](int joint, int other) {
        if (subject_.carries(joint, other)) return -1;
        for (int above = 0; (above = rig_.axes[joint].carrier) >= 0 && !subject_.carries(above, other);) joint = above;
        return joint;
    };
    std::map<std::pair<int, int>, std::vector<const Webbing*>> groups;
    for (const Webbing& web : examination_.reach.webs) {
        groups[std::minmax({limb_of(web.joint, web.other), limb_of(web.other, web.joint)})].push_back(&web);
    }
    for (const auto& [limbs, group] : groups) {
        float length = 0;
        for (const Webbing* web : group) length += web->length;
        const Webbing& widest = *std::ranges::max(group, {}, &Webbing::length);
        Complaint* made = complain(
            "webbing", length, widest.joint, widest.centre,
            fmt::format("Skin joins it to \"{}\", and stretches into a web as they part.", name(widest.other)));
        if (made == nullptr) continue;
        for (const Webbing* web : group) std::ranges::copy(web->points, std::back_inserter(made->points));
    }
}

void Judge::judge_joint(int joint) {
    const JointReading& reading = examination_.joints[joint];
    const Fold& fold = reading.fold;
    const JointRange range = range_of(rig_, joint);
    if (range.most_bend == range.least_bend) return;
    const std::string who = common_name(rig_, joint);
    const Vec3 pivot = rig_.position(joint);
    const std::size_t first = complaints.size();
    complain("jitter", reading.noise, joint, pivot, who + " makes its skin ripple as it turns.");
    const float span = fold.radius > 0 ? fold.span / fold.radius : 0;
    const bool bends_far = range.most_bend - range.least_bend > radians(85);
    const bool hinges = rig_.role(joint).is(BodyPart::forearm, BodyPart::shin);
    const bool coarse =
        bends_far && (hinges || (fold.ring && fold.radius > least_telling_radius)) &&
        complain("too_few_loops", span, joint, pivot,
                 fmt::format("{} bends across faces that are {:.1f} radii long.", who, span)) != nullptr;
    if (fold.ring) {
        const float offset = distance(fold.centre, pivot) / fold.radius;
        // Across a long triangle the fold could be anywhere, so that much of the offset is forgiven.
        const float slack =
            std::min(0.5F * span, std::abs(dot(fold.centre - pivot, rig_.axes[joint].along)) / fold.radius);
        const float sure = std::sqrt(std::max(0.0F, offset * offset - slack * slack));
        // Nor does the centre of a tiny fold say much.
        const bool telling = distance(fold.centre, pivot) > least_telling_radius;
        complain("wrong_pivot", telling ? sure * pivot_strictness(rig_, joint) : 0, joint, pivot,
                 fmt::format("{} turns about a point {:.1f} radii from where its skin folds.", who, offset));
        if (!coarse && fold.radius > least_telling_radius && pivot_strictness(rig_, joint) > 0) {
            complain("collapse", reading.collapse, joint,
                     fmt::format("{} is pinched as it bends, and loses {:.0f}% of its volume.", who,
                                 100 * reading.measures.volume_lost));
            complain("candy_wrapper", reading.wringing, joint,
                     fmt::format("{} is wrung thin as it twists, and loses {:.0f}% of its volume.", who,
                                 100 * reading.measures.twist_volume_lost));
        }
    }
    if (complaints.size() == first && fold.radius > least_telling_radius) {
        complain("overstretch", reading.stretch, joint,
                 fmt::format("{} stretches its skin to {:.0f} times its length.", who, reading.stretch.value));
        if (fold.ring)
            complain("flipped_triangles", reading.flips, joint,
                     fmt::format("{} turns {} triangles inside out.", who, reading.measures.flipped));
    }
    // The range of a joint with no role is a guess.
    if (fold.radius <= least_telling_radius || rig_.role(joint).empty()) {
        for (Complaint& complaint : std::span(complaints).subspan(first)) {
            complaint.finding.severity = Verdict::warn;
            complaint.finding.limit = std::min(complaint.finding.limit, thresholds_.at(complaint.finding.symptom).warn);
        }
    }
    complain("self_intersection", reading.crossing, joint,
             fmt::format("{} drives {} triangles through other skin.", who, reading.measures.intersecting));
}

/// When most pivots are off by the same step, it is the skeleton that has slipped.
void Judge::merge_pivots() {
    const auto is_pivot = [](const Complaint& complaint) { return complaint.finding.symptom == "wrong_pivot"; };
    const auto count = static_cast<float>(std::ranges::count_if(complaints, is_pivot));
    if (count < 4) return;
    Vec3 mean;
    float rings = 0, spread = 0;
    for (const int joint : rig_.order) {
        const Fold& fold = examination_.joints[joint].fold;
        if (!fold.ring) continue;
        mean += rig_.position(joint) - fold.centre;
        spread += distance(rig_.position(joint), fold.centre);
        ++rings;
    }
    if (length(mean) < 0.8F * spread) return;
    const int root = rig_.order.front();
    const float slip = length(mean) / rings;
    if (complain("rest_offset", slip, root, rig_.position(root),
                 fmt::format("The whole skeleton lies {:.0f}% of the body's length off its skin.", 100 * slip))) {
        std::erase_if(complaints, is_pivot);
    }
}

}  // namespace

std::vector<Complaint> judge(const Subject& subject, const Examination& examination, const Thresholds& thresholds) {
    Judge bench(subject, examination, thresholds);
    if (bench.judge_rigidity()) return bench.complaints;
    bench.judge_far_weights();
    bench.judge_webs();
    for (const int joint : subject.rig.order) bench.judge_joint(joint);
    bench.merge_pivots();
    std::ranges::stable_sort(bench.complaints, std::greater{},
                             [](const Complaint& complaint) { return complaint.finding.severity; });
    return bench.complaints;
}

Diagnosis diagnosis_of(const Subject& subject, const Examination& examination, std::span<const Complaint> complaints,
                       std::vector<RigFinding> earlier) {
    Diagnosis diagnosis{.full = examination.depth == TestDepth::everything,
                        .findings = std::move(earlier),
                        .poses = examination.pose_measures};
    const Quat to_world = subject.frame.orientation;
    for (const Complaint& complaint : complaints) {
        diagnosis.findings.emplace_back(complaint.finding).turn = to_world * complaint.turn * inverse(to_world);
    }
    for (std::size_t joint = 0; joint < subject.rig.size(); ++joint) {
        if (!subject.rig.axes[joint].driven) diagnosis.joints.push_back(examination.joints[joint].measures);
    }
    settle_verdict(diagnosis);
    return diagnosis;
}

}  // namespace sinew
