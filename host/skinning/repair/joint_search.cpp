#include "skinning/repair/joint_search.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "quality/anatomy/anatomy_findings.hpp"
#include "quality/pose_test/pose_findings.hpp"
#include "skeleton/mirror_twin.hpp"
#include "skinning/repair/joint_shifts.hpp"
#include "skinning/repair/pivot_search.hpp"

namespace sinew {
namespace {

/// For `pivot_steps`. A joint with no finding goes under half the way, which brings it nearest to artists'.
constexpr float polish_stiffness = 1.5F, repair_stiffness = 0.25F;

/// Weights follow a joint that moves, so it may need a second step. A third has not been seen to help.
constexpr int repair_rounds = 2;

/// A skeleton, skinned and tested.
struct JointTrial {
    Skeleton skeleton;         ///< In the world.
    std::vector<Vec3> shifts;  ///< Those that were asked of the fitted skeleton, in the body's space.
    Doubts doubts;
    SkinningResult skinning;
    PoseMetrics metrics;
    Diagnosis diagnosis;  ///< Of its anatomy and its deformation.
};

constexpr const char* pivot_symptoms[] = {"wrong_pivot", "collapse", "candy_wrapper"};

bool blames_pivot(const RigFinding& finding) {
    return std::ranges::count(pivot_symptoms, finding.symptom) > 0;
}

/// The spine lies off the middle of the trunk on purpose, and fingers are finer than the coarse level.
bool is_polished(Role role) {
    using enum BodyPart;
    return role.is(neck, head, trunk, tail, upper_arm, forearm, hand, paw, thigh, shin, foot, toe, leg, claw, tentacle,
                   limb, wing, fin, fluke);
}

float total_strain(const PoseMetrics& metrics) {
    float sum = 0;
    for (const PoseMeasures& pose : metrics.pose_measures) sum += pose.strain;
    return sum;
}

/// What became of each of `findings` that blames a pivot. One that can no longer be measured, since its fold has ceased
/// to be a ring, may only be hidden. Then there is no outcome at all, unless the test poses strain the skin less.
std::optional<std::vector<RepairOutcome>> pivot_outcomes(std::span<const RigFinding> findings, float strain_before,
                                                         const JointTrial& trial, Thresholds thresholds) {
    constexpr float clearly_less = 0.98F;
    for (const char* symptom : pivot_symptoms) thresholds[symptom].warn = -1;
    thresholds["rest_offset"] = {Box::far, Box::far};  // It would stand in for the pivots.
    const std::vector<PoseFinding> measured = pose_findings_of(*trial.skinning.tested, trial.metrics, thresholds);
    const float strain = total_strain(trial.metrics);
    std::vector<RepairOutcome> outcomes;
    for (const RigFinding& finding : findings) {
        if (!blames_pivot(finding)) continue;
        const auto after = std::ranges::find_if(measured, [&](const PoseFinding& other) {
            return other.finding.joint == finding.joint && other.finding.symptom == finding.symptom;
        });
        if (after != measured.end()) {
            outcomes.push_back({"pivot", finding.joint, finding.symptom, finding.value, after->finding.value});
        } else if (strain < clearly_less * strain_before) {
            outcomes.push_back({"pivot", finding.joint, "strain", strain_before, strain});
        } else {
            return std::nullopt;
        }
    }
    return outcomes;
}

/// Each trial leaves its own skeleton in the model, until one is adopted.
class JointSearch {
public:
    JointSearch(Context& context, FittedModel& fitted, const Thresholds& thresholds)
        : context_(context),
          fitted_(fitted),
          thresholds_(thresholds),
          start_(fitted.rig.skeleton),
          start_in_body_(fitted.body.surface.frame.to_body(start_)) {}

    /// `skinning` has a diagnosis, and is of the skeleton that the model has now.
    JointTrial judged(SkinningResult skinning, std::vector<Vec3> shifts) {
        JointTrial trial;
        trial.skeleton = fitted_.rig.skeleton;
        trial.shifts = std::move(shifts);
        trial.doubts = fitted_.assessment.doubts;
        trial.skinning = std::move(skinning);
        trial.diagnosis = whole_diagnosis(context_, fitted_, trial.skinning, thresholds_);
        trial.metrics = context_.stage(
            "tests", [&] { return measure_rig(*context_.backend, *trial.skinning.tested, TestDepth::named_poses); });
        return trial;
    }

    /// Every limb's joints a step across their bones. Along them, a blend says little: it lies where the joint put it.
    JointTrial polished(const JointTrial& from, const WeightOptions& options) {
        std::vector<Vec3> shifts =
            steps_from(from, polish_stiffness, [&](int joint) { return is_polished(role_of(start_.joints[joint])); });
        for (std::size_t joint = 0; joint < shifts.size(); ++joint) {
            const Vec3 along = from.skinning.tested->rig.axes[joint].along;
            shifts[joint] -= along * dot(shifts[joint], along);
        }
        return moved_on(from, std::move(shifts), options);
    }

    /// Steps the joints that findings blame. Returns the first trial with the fewest faults, which may be `start`.
    JointTrial repaired(JointTrial start, const WeightOptions& options) {
        const std::vector<RigFinding> findings = start.diagnosis.findings;
        const float strain = total_strain(start.metrics);
        JointTrial best = std::move(start);
        std::optional<JointTrial> rejected;
        for (int round = 0; round < repair_rounds; ++round) {
            const JointTrial& from = rejected ? *rejected : best;
            const auto is_blamed = [&](int joint) {
                return fitted_.movable[joint] && !start_.joints[joint].role.empty() &&
                       std::ranges::any_of(from.diagnosis.findings, [&](const RigFinding& finding) {
                           return blames_pivot(finding) && finding.joint == start_.joints[joint].name;
                       });
            };
            if (std::ranges::none_of(std::views::iota(0, static_cast<int>(start_.joints.size())), is_blamed)) break;
            JointTrial trial = moved_on(from, steps_from(from, repair_stiffness, is_blamed), options);
            const auto outcomes = pivot_outcomes(findings, strain, trial, thresholds_);
            if (!outcomes || !has_fewer_faults(trial.diagnosis, best.diagnosis)) {
                rejected = std::move(trial);
                continue;
            }
            trial.skinning.repairs.insert(trial.skinning.repairs.begin(), outcomes->begin(), outcomes->end());
            best = std::move(trial);
            rejected.reset();
        }
        return best;
    }

    SkinningResult adopt(JointTrial trial) {
        fitted_.rig.skeleton = std::move(trial.skeleton);
        fitted_.assessment.doubts = std::move(trial.doubts);
        return std::move(trial.skinning);
    }

private:
    /// For the joints that `wanted` takes, and their mirror images.
    template <typename Wanted>
    std::vector<Vec3> steps_from(const JointTrial& from, float stiffness, const Wanted& wanted) {
        std::vector<int> joints;
        for (int joint = 0; joint < std::ssize(start_.joints); ++joint) {
            const int twin = mirror_twin(start_in_body_, joint);
            if (wanted(joint) || (twin >= 0 && wanted(twin))) joints.push_back(joint);
        }
        return context_.stage("tests", [&] {
            return pivot_steps(*context_.backend, *from.skinning.tested, from.metrics, joints, stiffness);
        });
    }

    /// Shifts add up from the fitted skeleton, so that no number of steps takes a joint far from it.
    JointTrial moved_on(const JointTrial& from, std::vector<Vec3> steps, const WeightOptions& options) {
        for (std::size_t joint = 0; joint < steps.size(); ++joint) steps[joint] += from.shifts[joint];
        const Skeleton moved = with_shifted_joints(start_in_body_, steps, fitted_.movable, fitted_.body.volume);
        fitted_.rig.skeleton = fitted_.body.surface.frame.to_world(moved);
        for (std::size_t joint = 0; joint < steps.size(); ++joint) {
            if (moved.joints[joint].position == start_in_body_.joints[joint].position)
                fitted_.rig.skeleton.joints[joint].position = start_.joints[joint].position;  // Without rounding.
        }
        Assessment& assessment = fitted_.assessment;
        assessment.doubts = skeleton_doubts(fitted_.body, assessment.prediction, fitted_.rig, assessment.stated);
        return judged(skin_model(context_, fitted_, options, thresholds_, true), std::move(steps));
    }

    Context& context_;
    FittedModel& fitted_;
    const Thresholds& thresholds_;
    Skeleton start_, start_in_body_;
};

/// A method from outside gives weights for the surface alone, and has no setting for its nodes.
bool has_coarse_level(const std::string& method) {
    const std::vector<MethodSetting> settings = find_binding_method(method).settings;
    return std::ranges::count(settings, "nodes", &MethodSetting::name) > 0;
}

}  // namespace

Diagnosis whole_diagnosis(Context& context, const FittedModel& fitted, const SkinningResult& skinning,
                          const Thresholds& thresholds) {
    Rig rig = fitted.rig;
    rig.weights = skinning.weights;
    Diagnosis anatomy = context.stage("tests", [&] { return diagnose_anatomy(fitted.assessment, rig, thresholds); });
    return with_anatomy(skinning.diagnosis.value_or(Diagnosis{}), std::move(anatomy));
}

bool has_fewer_faults(const Diagnosis& one, const Diagnosis& other) {
    const auto counts = [](const Diagnosis& diagnosis) {
        const auto all = badness(diagnosis);
        return std::pair(std::get<0>(all), std::get<1>(all));
    };
    return counts(one) < counts(other);
}

SkinningResult skin_with_joint_search(Context& context, FittedModel& fitted, const WeightOptions& options,
                                      const Thresholds& thresholds, bool refine) {
    // Pivots are tried on the coarse level, and other figures are not on it.
    const bool searches = refine && std::ranges::count(fitted.movable, true) > 0 && fitted.parts.others.empty() &&
                          has_coarse_level(options.method);
    const bool polishes = searches && options.quality == "best";
    // The weights that only show where the joints should go need not be the best.
    WeightOptions first_options = options;
    if (polishes) first_options.quality = "default";
    SkinningResult first = skin_model(context, fitted, first_options, thresholds, refine);
    if (!searches || !first.diagnosis) return first;
    if (!polishes && std::ranges::none_of(first.diagnosis->findings, blames_pivot)) return first;

    JointSearch search(context, fitted, thresholds);
    JointTrial trial = search.judged(std::move(first), std::vector<Vec3>(fitted.rig.size()));
    if (polishes) trial = search.polished(trial, options);
    return search.adopt(search.repaired(std::move(trial), options));
}

}  // namespace sinew
