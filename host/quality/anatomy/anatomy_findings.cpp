#include "quality/anatomy/anatomy_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "quality/pose_test/thresholds.hpp"
#include "skeleton/plausibility/doubts.hpp"

namespace sinew {
namespace {

std::string doubt_sentence(Doubt doubt, const DoubtMeasure& measure) {
    const std::string& subject = measure.subject;
    const float percent = 100 * measure.value, factor = std::exp(measure.value);
    switch (doubt) {
        case Doubt::wrong_plan:
            return fmt::format("The body looks like {}.", subject);
        case Doubt::wrong_facing:
            return fmt::format("The body seems to face {}.", subject);
        case Doubt::not_upright:
            return "The body seems to lie on its side or stand on its head.";
        case Doubt::generic_plan:
            return "Objects are often taken for a body of this plan.";
        case Doubt::misplaced_limb:
            return fmt::format("The bones of the {} run {:.0f}% of the body's length from that limb.", subject,
                               percent);
        case Doubt::boneless_part:
            return fmt::format("{:.0f}% of what looks like a {} has no bone near it.", percent, subject);
        case Doubt::missing_limb:
            return fmt::format("There are no bones for the {}.", subject);
        case Doubt::unpaired_limbs:
            return fmt::format("The {} is {:.0f}% as long as the other.", subject, 100 / factor);
        case Doubt::odd_proportions:
            return fmt::format("One bone of the {} is {:.1f} times as long as the next.", subject, factor);
        case Doubt::joint_outside:
            return fmt::format("The joint is outside the body, by {:.0f}% of the body's length.", percent);
        case Doubt::off_the_floor:
            return fmt::format("{:.0f}% of the body lies below its feet.", percent);
        case Doubt::asymmetry:
            return "The two sides of the body differ, as in a strong pose.";
        case Doubt::idle_limb:
            return fmt::format("The bones of the {} move almost no skin.", subject);
        case Doubt::foreign_skin:
            return fmt::format("{:.0f}% of the skin of the {} follows other bones.", percent, subject);
    }
    return "";
}

RigFinding located(RigFinding finding, const DoubtMeasure& measure, const Rig& rig) {
    const int joint = joint_with_role(rig.skeleton, measure.role);
    finding.joint = rig.skeleton.joints[joint >= 0 ? joint : std::max(rig.find(BodyPart::hips), 0)].name;
    finding.position = measure.position;
    return finding;
}

}  // namespace

Diagnosis diagnose_anatomy(const Assessment& assessment, const Rig& rig, const Thresholds& thresholds) {
    Doubts doubts = assessment.doubts;
    add_skin_doubts(assessment.skin, rig, doubts);
    const float confidence = confidence_of(doubts);
    Diagnosis diagnosis{.confidence = confidence};
    std::vector<RigFinding>& findings = diagnosis.findings;
    for (std::size_t k = 0; k < doubt_names.size(); ++k) {
        const DoubtMeasure& measure = doubts.measures[k];
        diagnosis.anatomy[doubt_names[k]] = measure.value;
        // Some doubts are no fault in themselves, and only lower the confidence.
        if (!thresholds.contains(doubt_names[k])) continue;
        if (std::optional<RigFinding> finding = threshold_finding(thresholds, doubt_names[k], measure.value)) {
            finding->description = doubt_sentence(static_cast<Doubt>(k), measure);
            findings.push_back(located(std::move(*finding), measure, rig));
        }
    }
    if (std::optional<RigFinding> finding = threshold_finding(thresholds, "low_confidence", 1 - confidence)) {
        const Doubt chief = chief_doubt(doubts);
        finding->description = fmt::format("The chance that the skeleton is right is {:.0f}%. {}", 100 * confidence,
                                           doubt_sentence(chief, doubts[chief]));
        findings.push_back(located(std::move(*finding), doubts[chief], rig));
    }
    set_verdict(diagnosis);
    return diagnosis;
}

Diagnosis with_anatomy(Diagnosis deformation, Diagnosis anatomy) {
    deformation.findings.insert(deformation.findings.begin(), anatomy.findings.begin(), anatomy.findings.end());
    deformation.confidence = anatomy.confidence;
    deformation.anatomy = std::move(anatomy.anatomy);
    set_verdict(deformation);
    return deformation;
}

}  // namespace sinew
