#include "mechanism/mechanism_rig.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "mechanism/clearance.hpp"
#include "mechanism/find_machine.hpp"
#include "mechanism/part_names.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/body_options.hpp"

namespace sinew {
namespace {

void check_stated_joints(const Context& context, std::span<const StatedJoint> joints) {
    for (const StatedJoint& joint : joints) {
        const auto refuse = [&](const std::string& cause, const std::string& remedy) {
            context.refuse("the joint \"" + joint.name + "\" " + cause, remedy);
        };
        const auto is_direction = [](Vec3 v) { return std::isnormal(squared_length(v)); };
        if (joint.name.empty() || joint.name == "base") refuse("has no name of its own", "Give it one but \"base\".");
        if (std::ranges::count(joints, joint.name, &StatedJoint::name) > 1) refuse("is stated twice", "Merge the two.");
        if (joint.cut && joint.part.empty()) refuse("has a cut but no part", "Name the part to cut, or \"*\" for all.");
        if ((joint.axis && !is_direction(*joint.axis)) || (joint.cut && !is_direction(joint.cut->normal))) {
            refuse("has an axis or a normal of no length", "Give a direction, such as [1, 0, 0].");
        }
        if (joint.pivot && !(length(*joint.pivot) < 1e18F)) refuse("has a pivot out of reach", "Put it on the model.");
    }
}

Diagnosis sweep_joints(const Mesh& mesh, const Machine& machine, const Thresholds& thresholds) {
    const mechanism::Clearance clearance(mesh, machine);
    const auto name = [&](int joint) { return machine.skeleton.joints[joint].name; };
    Diagnosis diagnosis{.full = true};
    for (int joint = 0; joint < std::ssize(machine.motions); ++joint) {
        mechanism::Violation hit, gap;
        const bool slides = machine.motions[joint].type == "slider" || machine.motions[joint].type == "piston";
        for (const JointSetting end : clearance.extremes(joint)) {
            if (end.value == 0) continue;
            diagnosis.poses.push_back({.pose = fmt::format("{} at {:.3g}", name(joint), end.value)});
            hit = std::ranges::max(hit, clearance.collision(joint, end, 1), {}, &mechanism::Violation::amount);
            gap = std::ranges::max(gap, clearance.separation(joint, end), {}, &mechanism::Violation::amount);
        }
        const auto note = [&](const char* symptom, const mechanism::Violation& violation, const std::string& what) {
            std::optional<RigFinding> finding = threshold_finding(thresholds, symptom, violation.amount);
            if (!finding) return;
            finding->joint = name(joint);
            finding->position = violation.position;
            finding->pose = "sweep";
            finding->setting = violation.value;
            finding->description = fmt::format("At {:.3g}{}, {}.", violation.value, slides ? " units" : "°", what);
            diagnosis.findings.push_back(*finding);
        };
        note("parts_collide", hit, fmt::format("{} has passed through {}", name(hit.part), name(hit.other)));
        note("parts_separate", gap,
             fmt::format("{} is out of place on {} by {:.0f}% of the model's size", name(gap.part), name(gap.other),
                         100 * gap.amount));
    }
    set_verdict(diagnosis);
    return diagnosis;
}

bool has_creature_options(const RigOptions& options) {
    const ControlOptions& control = options.control;
    return !control.names.empty() || !control.skeleton.empty() || !control.landmarks.empty() ||
           control.max_joints > 0 || !control.leave_out.empty() || !control.chains.empty() ||
           !control.rest_pose.empty() || control.separate || !options.weights.rigid.empty() ||
           !options.save_skeleton.empty() || options.controls;
}

bool has_skin_tests(const ProofOptions& options) {
    return !options.repairs.empty() || !options.preview.empty() || options.test_clip;
}

FoundMachine find_unstated(Context& context, const Model& model, const BodyOptions& options) {
    const Hints axes = hints_of(options, {});
    return context.stage("skeleton", [&] {
        return find_machine(context, model.mesh, scene_objects(model.asset, model.mesh), {axes.up, axes.forward});
    });
}

}  // namespace

bool wants_mechanism(const Context& context, const RigOptions& options, bool profile_asks) {
    const bool implied = !options.joints.empty() || profile_asks;
    const bool stated = parse_plan(options.body.plan) == Plan::mechanical;
    if (!stated && !implied) return false;
    if (!stated && !options.body.plan.empty()) {
        context.refuse("stated joints and the mechanism profile do not suit the plan " + options.body.plan,
                       "Give --plan mechanical, or leave them out.");
    }
    if (has_creature_options(options)) {
        context.refuse("an option for a creature's skeleton was given for a mechanism",
                       "Leave it out, and state parts and names under \"joints\" in a brief.");
    }
    check_stated_joints(context, options.joints);
    return true;
}

std::optional<Machine> evident_mechanism(Context& context, const Model& model, const RigOptions& options) {
    const auto is_operation = [](const std::string& clip) { return clip == "operate"; };
    if (has_creature_options(options) || has_skin_tests(options.proof) ||
        !std::ranges::all_of(options.motion.clips, is_operation))
        return {};
    FoundMachine machine = find_unstated(context, model, options.body);
    if (!machine.evident) return {};
    return machine;
}

Machine fit_mechanism(Context& context, Model& model, const RigOptions& options) {
    const Hints axes = hints_of(options.body, {});
    Machine machine = context.stage("skeleton", [&] {
        const std::vector<int> stated = mark_stated_parts(context, model.asset, model.mesh, options.joints);
        return find_machine(context, model.mesh, scene_objects(model.asset, model.mesh),
                            {axes.up, axes.forward, options.joints, stated});
    });
    if (machine.motions.size() == 1) {
        context.warnings.emplace_back(
            "No part was found that could move. State the joints in a brief, which can also cut a fused part free.");
    }
    for (std::size_t k = 0; k < machine.motions.size(); ++k) {
        const Articulation& motion = machine.motions[k];
        if (motion.type == "fixed" || motion.type == "wheel" || motion.most > motion.least) continue;
        context.warnings.push_back("The joint \"" + machine.skeleton.joints[k].name +
                                   "\" has no room to move. State its pivot, axis or range in a brief.");
    }
    return machine;
}

Rig rig_of(const Machine& machine) {
    return {.skeleton = machine.skeleton,
            .plan = Plan::mechanical,
            .weights = {1, machine.joint_of, std::vector(machine.joint_of.size(), 1.0F)}};
}

Diagnosis test_mechanism(Context& context, const Mesh& mesh, const Machine& machine, const ProofOptions& options) {
    if (has_skin_tests(options)) {
        context.refuse("repairs, the preview and the test clip are for skin, and this is a mechanism",
                       "Leave them out. \"sinew animate --clip operate\" shows its range of motion.");
    }
    return context.stage("tests", [&] { return sweep_joints(mesh, machine, complete_thresholds(options.thresholds)); });
}

Asset with_operation(Context& context, const Asset& asset, const Machine& machine, const ClipOptions& options) {
    for (const std::string& word : options.clips) {
        if (word != "operate" && word != "game")
            context.refuse("a mechanism has no clip \"" + word + '"', "Give --clip operate.");
    }
    const Operation operation =
        operation_of(machine, static_cast<float>(options.frame_rate), static_cast<float>(options.speed));
    const Clip clip = clip_from_poses(context, with_temporary_skin(asset), "operate", operation.times, operation.poses);
    return with_added_clips(context, asset, {&clip, 1});
}

void suggest_mechanism(Context& context, const Model& model, const BodyOptions& options, Checkup& checkup) {
    const bool stated = parse_plan(options.plan) == Plan::mechanical;
    const FoundMachine machine = find_unstated(context, model, options);
    std::string parts;
    float chance_fixed =
        1;  // That anything moves. Many fixed things look like an arm or a turret, and few like a wheel.
    for (const Joint& joint : std::span(machine.skeleton.joints).subspan(1)) {
        const mechanism::PartRole role = mechanism::parse_part_role(joint.role);
        chance_fixed *= role == mechanism::PartRole::arm || role == mechanism::PartRole::turret ? 0.5F : 0.25F;
        parts += (parts.empty() ? "" : ", ") + joint.name;
    }
    const auto finding = std::ranges::find(checkup.findings, "plan", &Finding::kind);
    if (!machine.evident && !stated) {
        if (!parts.empty() && finding != checkup.findings.end())
            finding->remedy += " With --plan mechanical, these would move: " + parts + ".";
        return;
    }
    checkup.plan = name_of(Plan::mechanical);
    checkup.confidence = stated ? 1 : checkup.confidence * (1 - chance_fixed);
    checkup.joints = machine.motions.size();
    checkup.reason = parts.empty() ? "it was named as one" : "it is no creature, and has parts that could move";
    if (finding == checkup.findings.end()) return;
    finding->severity = parts.empty() ? Severity::warning : Severity::note;
    finding->message = parts.empty() ? "No part of it could move." : "This is a mechanism, with: " + parts + ".";
    finding->remedy = "A brief can state or correct its joints.";
}

}  // namespace sinew
