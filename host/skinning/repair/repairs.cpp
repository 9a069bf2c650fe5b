#include "skinning/repair/repairs.hpp"

#include <algorithm>
#include <functional>

#include "animation/driven_clip.hpp"
#include "skinning/repair/correctives.hpp"
#include "skinning/repair/edge_loops.hpp"
#include "skinning/repair/helper_joints.hpp"
#include "skinning/repair/muscles.hpp"
#include "skinning/repair/weight_repair.hpp"

namespace sinew {
namespace {

/// A measure of a joint, by its name in the report.
struct NamedMeasure {
    const char* name = "";
    std::function<float(int)> read;
};

/// The asset under repair. It is reloaded after each change, so that measures describe what will be written.
class RepairState {
public:
    RepairState(Context& context, const Asset& asset) : context_(context) { load(asset); }

    void load(const Asset& asset) {
        if (asset.document == model.asset.document) return;
        model = make_test_model(context_, asset, flatten(context_, asset));
        metrics = measure_rig(*context_.backend, model.skinned, TestDepth::sweeps);
    }

    /// Takes the repaired asset, and records a measure of each served joint before and after.
    void record(const Asset& repaired, const std::vector<int>& changed, const char* repair,
                const std::function<NamedMeasure(int)>& measure_for, std::vector<RepairOutcome>& outcomes) {
        const std::vector<int> old_nodes = joint_nodes(context_, model.asset), nodes = joint_nodes(context_, repaired);
        const std::size_t first = outcomes.size();
        std::vector<NamedMeasure> named_measures(changed.size());
        for (std::size_t k = 0; k < changed.size(); ++k) {
            named_measures[k] = measure_for(changed[k]);
            outcomes.push_back({repair, model.rig.skeleton.joints[changed[k]].name, named_measures[k].name,
                                named_measures[k].read(changed[k])});
        }
        load(repaired);
        for (std::size_t k = 0; k < changed.size(); ++k) {
            const auto found = std::ranges::find(nodes, old_nodes[changed[k]]);
            outcomes[first + k].after =
                named_measures[k].read(found == nodes.end() ? changed[k] : static_cast<int>(found - nodes.begin()));
        }
    }

    TestModel model;
    PoseMetrics metrics;

private:
    Context& context_;
};

float span_at(const RepairState& state, int joint) {
    const Fold& fold = state.metrics.joints[joint].fold;
    return fold.radius > 0 ? fold.span / fold.radius : 0;
}

/// The joints with too few loops at which a trial cut helps. It cannot where a joint is outside its limb, or at a tip.
std::vector<int> joints_for_loops(Context& context, const RepairState& state, const Thresholds& thresholds,
                                  int influences) {
    std::vector<int> joints;
    for (const PoseFinding& pose_finding : pose_findings_of(state.model.skinned, state.metrics, thresholds)) {
        if (pose_finding.finding.symptom == "too_few_loops") joints.push_back(pose_finding.joint);
    }
    if (joints.empty()) return joints;
    const RepairState trial(context, with_edge_loops(context, state.model, state.metrics, joints, false, influences));
    std::erase_if(joints, [&](int joint) {
        const Fold& fold = trial.metrics.joints[joint].fold;
        const float offset = distance(fold.centre, trial.model.skinned.rig.position(joint));
        return !fold.ring || span_at(trial, joint) > 0.8F * span_at(state, joint) || offset > 1.5F * fold.radius;
    });
    return joints;
}

}  // namespace

std::vector<std::string> repair_names() {
    return {"loops", "weights", "twist", "helpers", "correctives", "muscles"};
}

Asset with_repairs(Context& context, const Asset& asset, const std::vector<std::string>& wanted, int influences,
                   const Thresholds& thresholds, std::vector<RepairOutcome>& outcomes, const std::vector<bool>& rigid) {
    if (wanted.empty()) return asset;
    const auto wants = [&](const char* repair) { return std::ranges::count(wanted, repair) > 0; };
    const std::size_t first = outcomes.size();
    RepairState state(context, asset);
    const TestModel& model = state.model;
    const std::vector<Vec3> uncut = model.mesh.points;
    const auto measures = [&](int joint) { return state.metrics.joints[joint].measures; };
    const auto volume_lost = [&](int /*joint*/) {
        return NamedMeasure{"volume_lost", [&](int joint) { return measures(joint).volume_lost; }};
    };
    std::vector<int> changed;
    if (wants("loops")) {
        const std::vector<int> coarse = changed = joints_for_loops(context, state, thresholds, influences);
        const Asset looped = with_edge_loops(context, model, state.metrics, changed, wants("twist"), influences);
        const NamedMeasure span{"too_few_loops", [&](int joint) { return span_at(state, joint); }};
        // Loops along a forearm leave its elbow as it was.
        const NamedMeasure size{"mesh_triangles",
                                [&](int /*joint*/) { return static_cast<float>(model.mesh.triangles.size()); }};
        const auto measure = [&](int joint) { return std::ranges::count(coarse, joint) > 0 ? span : size; };
        state.record(looped, changed, "loops", measure, outcomes);
    }
    if (wants("weights")) state.load(with_refined_weights(context, model, influences, thresholds, outcomes));
    if (wants("twist")) {
        const Asset twisted =
            with_twist_joints(context, model, rigid_points_of(model, uncut, rigid), influences, changed = {});
        const NamedMeasure section{"section_kept",
                                   [&](int joint) { return section_kept(*context.backend, model.skinned, joint); }};
        // An upper arm or thigh pinches where it joins the trunk, where it has no cross-section of its own.
        const NamedMeasure twist_loss{"twist_volume_lost",
                                      [&](int joint) { return measures(joint).twist_volume_lost; }};
        const auto measure = [&](int joint) {
            return model.rig.role(joint).is(BodyPart::forearm) ? section : twist_loss;
        };
        state.record(twisted, changed, "twist", measure, outcomes);
    }
    if (wants("helpers")) {
        const Asset helped = with_half_angle_joints(context, model, influences, changed = {});
        state.record(helped, changed, "helpers", volume_lost, outcomes);
    }
    // Correctives depend on the weights, so existing ones are rebuilt after any change.
    const bool altered = outcomes.size() > first;
    if (wants("correctives") || (altered && !std::ranges::all_of(model.rig.correctives, is_muscle))) {
        const Asset corrected = with_correctives(context, model, changed = {});
        state.record(corrected, changed, "correctives", volume_lost, outcomes);
    }
    if (wants("muscles") || (altered && std::ranges::any_of(model.rig.correctives, is_muscle))) {
        const Asset muscled = with_muscles(context, model, changed = {});
        const auto travel = [&](int /*joint*/) {
            return NamedMeasure{"muscle_travel", [&](int joint) { return muscle_travel(model.skinned, joint); }};
        };
        state.record(muscled, changed, "muscles", travel, outcomes);
    }
    for (const std::string& repair : repair_names()) {
        if (!wants(repair.c_str()) || std::ranges::count(outcomes, repair, &RepairOutcome::repair) > 0) continue;
        context.warnings.push_back("The repair \"" + repair + "\" found nothing to do.");
    }
    return outcomes.size() == first ? asset : with_driven_clips(context, model.asset, model.rig);
}

}  // namespace sinew
