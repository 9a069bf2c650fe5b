#include "sinew/report.hpp"

#include <cmath>

#include "io/json/json_text.hpp"
#include "sinew/version.hpp"

namespace sinew {
namespace {

double to_microseconds(double seconds) {
    return std::round(seconds * 1e6) / 1e6;
}

void add_motion(nlohmann::json& item, const Articulation& motion) {
    item["type"] = motion.type;
    if (motion.type == "fixed") return;
    item[motion.type == "hinge" || motion.type == "wheel" ? "axis" : "direction"] = json_of(motion.axis);
    if (motion.type != "wheel") item["range"] = nlohmann::json::array({json_of(motion.least), json_of(motion.most)});
    if (motion.driver >= 0) item["driver"] = motion.driver;
    if (motion.driver >= 0) item["ratio"] = json_of(motion.ratio);
    if (motion.target >= 0) item["target"] = motion.target;
}

nlohmann::json reported_joints(const Skeleton& skeleton, const std::vector<Articulation>& motions) {
    nlohmann::json joints = nlohmann::json::array();
    for (const Joint& joint : skeleton.joints) {
        nlohmann::json& item = joints.emplace_back();
        item["name"] = joint.name;
        item["parent"] = joint.parent < 0 ? nlohmann::json() : nlohmann::json(joint.parent);
        item["position"] = json_of(joint.position);
        if (!joint.role.empty()) item["role"] = joint.role;
        if (motions.size() == skeleton.joints.size()) add_motion(item, motions[joints.size() - 1]);
    }
    return joints;
}

nlohmann::json reported_print(const PrintMeasures& print) {
    nlohmann::json item;
    item["size"] = json_of(print.size);
    item["solids"] = print.solids;
    item["volume"] = json_of(print.volume);
    item["thin"] = json_of(print.thin);
    if (print.solids > 1) item["gap"] = json_of(print.gap);
    for (const PrintedJoint& joint : print.joints) {
        nlohmann::json& entry = item["joints"].emplace_back();
        entry["name"] = joint.name;
        entry["type"] = joint.type;
        entry["range"] = json_of(joint.range);
        entry["pivot"] = json_of(joint.pivot);
        entry["axis"] = json_of(joint.axis);
        entry["bend"] = {json_of(joint.bend[0]), json_of(joint.bend[1])};
        entry["gap"] = json_of(joint.gap);
    }
    return item;
}

/// More digits would only show rounding.
nlohmann::json measured(float value) {
    return std::round(double{value} * 1e4) / 1e4 + 0.0;
}

const char* verdict_word(Verdict verdict) {
    return verdict == Verdict::pass ? "pass" : (verdict == Verdict::warn ? "warn" : "fail");
}

nlohmann::json findings_json(const std::vector<RigFinding>& listed) {
    nlohmann::json findings = nlohmann::json::array();
    for (const RigFinding& f : listed) {
        findings.push_back({{"severity", verdict_word(f.severity)},
                            {"symptom", f.symptom},
                            {"joint", f.joint},
                            {"position", json_of(f.position)},
                            {"pose", f.pose},
                            {"value", measured(f.value)},
                            {"limit", json_of(f.limit)},
                            {"description", f.description},
                            {"cause", f.cause},
                            {"remedy", f.remedy}});
        if (f.turn) findings.back()["turn"] = json_of(*f.turn);
        if (f.setting) findings.back()["setting"] = json_of(*f.setting);
    }
    return findings;
}

/// The members that tell of the pose tests and the repairs. There are none if no test ran.
JsonMembers diagnosis_members(const Report& report) {
    if (!report.diagnosis) return {};
    const Diagnosis& diagnosis = *report.diagnosis;
    nlohmann::json joints = nlohmann::json::array(), poses = joints, repairs = joints;
    for (const JointMeasures& m : diagnosis.joints) {
        joints.push_back({{"joint", m.joint},
                          {"volume_lost", measured(m.volume_lost)},
                          {"twist_volume_lost", measured(m.twist_volume_lost)},
                          {"stretch", measured(m.stretch)},
                          {"squash", measured(m.squash)},
                          {"flipped", m.flipped},
                          {"far_skin", measured(m.far_skin)}});
        if (diagnosis.full) joints.back()["intersecting"] = m.intersecting;
    }
    for (const PoseMeasures& m : diagnosis.poses) {
        poses.push_back({{"pose", m.pose},
                         {"strain", measured(m.strain)},
                         {"stretch", measured(m.stretch)},
                         {"squash", measured(m.squash)},
                         {"flipped", m.flipped}});
        if (diagnosis.full) poses.back()["intersecting"] = m.intersecting;
    }
    for (const RepairOutcome& r : report.repairs) {
        repairs.push_back({{"repair", r.repair},
                           {"joint", r.joint},
                           {"measure", r.measure},
                           {"before", measured(r.before)},
                           {"after", measured(r.after)}});
    }
    JsonMembers members{{"verdict", verdict_word(diagnosis.verdict)},
                        {"tested", diagnosis.full ? "full" : "coarse"},
                        {"findings", findings_json(diagnosis.findings)},
                        {"notes", findings_json(diagnosis.notes)},
                        {"repairs", repairs},
                        {"pose_measures", poses},
                        {"joint_measures", joints}};
    if (diagnosis.confidence) {
        nlohmann::json anatomy;
        for (const auto& [doubt, value] : diagnosis.anatomy) anatomy[doubt] = measured(value);
        members.insert(members.begin() + 1, {"confidence", measured(*diagnosis.confidence)});
        members.emplace_back("anatomy", anatomy);
    }
    if (!report.alternatives.empty()) {
        nlohmann::json alternatives;
        for (const auto& [plan, up, forward, score] : report.alternatives)
            alternatives.push_back({{"plan", plan}, {"up", up}, {"forward", forward}, {"score", measured(score)}});
        members.emplace_back("up", report.up);
        members.emplace_back("forward", report.forward);
        members.emplace_back("alternatives", alternatives);
    }
    return members;
}

}  // namespace

std::string to_json(const Report& report) {
    nlohmann::json stages = nlohmann::json::array();
    for (const StageTime& stage : report.stages) {
        stages.push_back({{"name", stage.name}, {"seconds", to_microseconds(stage.seconds)}});
    }
    JsonMembers members{
        {"format", "sinew-report/1"},
        {"engine", version()},
        {"command", report.command},
        {"input", report.input.string()},
        {"output", report.output.string()},
        {"plan", report.plan},
        {"backend", report.backend},
        {"backend_note", report.backend_note},
        {"threads", report.threads},
        {"vertices", report.vertices},
        {"triangles", report.triangles},
        {"method", report.method},
        {"influences", report.influences},
        {"profile", report.profile},
        {"changes", report.changes},
        {"clips", report.clips},
        {"one_shots", report.one_shots},
        {"warnings", report.warnings},
        {"dropped", report.dropped},
        {"seconds", to_microseconds(report.seconds)},
        {"stages", stages},
        {"joints", reported_joints(report.skeleton, report.articulations)},
    };
    for (auto& member : diagnosis_members(report)) members.push_back(std::move(member));
    if (report.print) members.emplace_back("print", reported_print(*report.print));
    return json_text(members);
}

}  // namespace sinew
