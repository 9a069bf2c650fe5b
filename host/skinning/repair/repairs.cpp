#include "skinning/repair/repairs.hpp"

#include <algorithm>
#include <functional>

#include "animation/driven_clip.hpp"
#include "skinning/repair/correctives.hpp"
#include "skinning/repair/edge_loops.hpp"
#include "skinning/repair/helper_joints.hpp"
#include "skinning/repair/reweighing.hpp"

namespace sinew {
namespace {

/// A measure of a joint, by its name in the report.
struct Gauge {
    const char* name = "";
    std::function<float(int)> read;
};

/// The asset under repair, which is read anew after each change, so that every figure is of what will be written.
class Patient {
public:
    Patient(Context& context, const Asset& asset) : context_(context) { become(asset); }

    void become(const Asset& asset) {
        if (asset.document == specimen.asset.document) return;
        specimen = make_specimen(context_, asset, flatten(context_, asset));
        examination = examine(*context_.backend, specimen.subject, TestDepth::sweeps);
    }

    /// Takes the repaired asset, and records a measure of each served joint before and after.
    void record(const Asset& repaired, const std::vector<int>& served, const char* repair,
                const std::function<Gauge(int)>& gauge_for, std::vector<RepairOutcome>& outcomes) {
        const std::vector<int> old_nodes = joint_nodes(context_, specimen.asset),
                               nodes = joint_nodes(context_, repaired);
        const std::size_t first = outcomes.size();
        std::vector<Gauge> gauges(served.size());
        for (std::size_t k = 0; k < served.size(); ++k) {
            gauges[k] = gauge_for(served[k]);
            outcomes.push_back(
                {repair, specimen.rig.skeleton.joints[served[k]].name, gauges[k].name, gauges[k].read(served[k])});
        }
        become(repaired);
        for (std::size_t k = 0; k < served.size(); ++k) {
            const auto found = std::ranges::find(nodes, old_nodes[served[k]]);
            outcomes[first + k].after =
                gauges[k].read(found == nodes.end() ? served[k] : static_cast<int>(found - nodes.begin()));
        }
    }

    Specimen specimen;
    Examination examination;

private:
    Context& context_;
};

float span_at(const Patient& patient, int joint) {
    const Fold& fold = patient.examination.joints[joint].fold;
    return fold.radius > 0 ? fold.span / fold.radius : 0;
}

/// Those with too few, at which a trial cut helps. It cannot where a joint lies outside its limb, or at a limb's tip.
std::vector<int> joints_for_loops(Context& context, const Patient& patient, const Thresholds& thresholds,
                                  int influences) {
    std::vector<int> joints;
    for (const Complaint& complaint : judge(patient.specimen.subject, patient.examination, thresholds)) {
        if (complaint.finding.symptom == "too_few_loops") joints.push_back(complaint.joint);
    }
    if (joints.empty()) return joints;
    const Patient trial(context,
                        with_edge_loops(context, patient.specimen, patient.examination, joints, false, influences));
    std::erase_if(joints, [&](int joint) {
        const Fold& fold = trial.examination.joints[joint].fold;
        const float offset = distance(fold.centre, trial.specimen.subject.rig.position(joint));
        return !fold.ring || span_at(trial, joint) > 0.8F * span_at(patient, joint) || offset > 1.5F * fold.radius;
    });
    return joints;
}

}  // namespace

std::vector<std::string> repair_names() {
    return {"loops", "weights", "twist", "helpers", "correctives"};
}

Asset with_repairs(Context& context, const Asset& asset, const std::vector<std::string>& wanted, int influences,
                   const Thresholds& thresholds, std::vector<RepairOutcome>& outcomes, const std::vector<bool>& rigid) {
    if (wanted.empty()) return asset;
    const auto wants = [&](const char* repair) { return std::ranges::count(wanted, repair) > 0; };
    const std::size_t first = outcomes.size();
    Patient patient(context, asset);
    const Specimen& specimen = patient.specimen;
    const std::vector<Vec3> uncut = specimen.mesh.points;
    const auto measures = [&](int joint) { return patient.examination.joints[joint].measures; };
    const auto volume_lost = [&](int /*joint*/) {
        return Gauge{"volume_lost", [&](int joint) { return measures(joint).volume_lost; }};
    };
    std::vector<int> served;
    if (wants("loops")) {
        const std::vector<int> coarse = served = joints_for_loops(context, patient, thresholds, influences);
        const Asset looped =
            with_edge_loops(context, specimen, patient.examination, served, wants("twist"), influences);
        const Gauge span{"too_few_loops", [&](int joint) { return span_at(patient, joint); }};
        // Loops along a forearm leave its elbow as it was.
        const Gauge size{"mesh_triangles",
                         [&](int /*joint*/) { return static_cast<float>(specimen.mesh.triangles.size()); }};
        const auto gauge = [&](int joint) { return std::ranges::count(coarse, joint) > 0 ? span : size; };
        patient.record(looped, served, "loops", gauge, outcomes);
    }
    if (wants("weights")) patient.become(with_refined_weights(context, specimen, influences, thresholds, outcomes));
    if (wants("twist")) {
        const Asset twisted =
            with_twist_joints(context, specimen, rigid_points_of(specimen, uncut, rigid), influences, served = {});
        const Gauge section{"section_kept",
                            [&](int joint) { return section_kept(*context.backend, specimen.subject, joint); }};
        // An upper arm or a thigh is wrung where it joins the trunk, which has no section of its own.
        const Gauge wrung{"twist_volume_lost", [&](int joint) { return measures(joint).twist_volume_lost; }};
        const auto gauge = [&](int joint) { return specimen.rig.role(joint).is(BodyPart::forearm) ? section : wrung; };
        patient.record(twisted, served, "twist", gauge, outcomes);
    }
    if (wants("helpers")) {
        const Asset helped = with_half_angle_joints(context, specimen, influences, served = {});
        patient.record(helped, served, "helpers", volume_lost, outcomes);
    }
    // Correctives are made for one set of weights, so old ones are made anew after any change.
    if (wants("correctives") || (!specimen.rig.correctives.empty() && outcomes.size() > first)) {
        const Asset corrected = with_correctives(context, specimen, served = {});
        patient.record(corrected, served, "correctives", volume_lost, outcomes);
    }
    for (const std::string& repair : repair_names()) {
        if (!wants(repair.c_str()) || std::ranges::count(outcomes, repair, &RepairOutcome::repair) > 0) continue;
        context.warnings.push_back("The repair \"" + repair + "\" found nothing to do.");
    }
    return outcomes.size() == first ? asset : with_driven_clips(context, specimen.asset, specimen.rig);
}

}  // namespace sinew
