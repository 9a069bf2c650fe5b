#include <fmt/core.h>

#include <utility>

#include "commands/profiles/skinned_profiles.hpp"
#include "sinew/rig.hpp"
#include "sinew/weights.hpp"

namespace sinew {

void budget_for_game(const Context& context, RigOptions& options, Report& report) {
    if (options.weights.most_influences() > 4) {
        context.refuse(fmt::format("the {} profile allows 4 joints a vertex, and {} were asked for", report.profile,
                                   options.weights.most_influences()),
                       "Lower --influences, or use the film profile.");
    }
}

void budget_for_film(const Context& /*context*/, RigOptions& options, Report& report) {
    if (!options.weights.influences) {
        options.weights.influences = max_influences;
        report.changes.emplace_back("A vertex may follow 8 joints in place of 4.");
    }
    if (options.proof.repairs.empty()) {
        options.proof.repairs = {"twist", "helpers", "correctives"};
        report.changes.emplace_back("It gets twist joints, helper joints and correctives.");
    }
    if (!std::exchange(options.controls, true)) report.changes.emplace_back("It gets IK targets and poles.");
}

void budget_for_web(const Context& context, RigOptions& options, Report& report) {
    budget_for_game(context, options, report);
    if (options.control.max_joints > 0 || !options.control.skeleton.empty()) return;
    options.control.max_joints = light_skeleton;
    report.changes.push_back(fmt::format("The skeleton is held to {} joints.", light_skeleton));
}

void budget_for_avatar(const Context& context, RigOptions& options, Report& report) {
    budget_for_game(context, options, report);
    if (options.control.rest_pose == "a") context.refuse("an avatar rests in the T pose", "Leave out --rest-pose.");
    if (!options.control.names.empty() || !options.control.skeleton.empty()) return;
    options.control.names = "vrm";
    report.changes.emplace_back("Its bones have VRM's names.");
}

}  // namespace sinew
