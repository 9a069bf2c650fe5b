#include "commands/diagnosis_json.hpp"

#include <cmath>

namespace sinew {
namespace {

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

}  // namespace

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

}  // namespace sinew
