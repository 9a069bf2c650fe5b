#include "sinew/report.hpp"

#include <cmath>

#include "commands/diagnosis_json.hpp"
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
