#include "sinew/rig.hpp"

#include <fmt/core.h>

#include "animation/ik/ik_controls.hpp"
#include "commands/auto_backend/backend_trial.hpp"
#include "commands/job_inputs.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/clips/generated_clips.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/vrm/avatar.hpp"
#include "io/vrm/rebinding.hpp"
#include "mechanism/mechanism_rig.hpp"
#include "quality/anatomy/anatomy_findings.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/repair/joint_search.hpp"

namespace sinew {
namespace {

/// Adds the joints that an avatar's springs and constraints need, if it has any and `limit` (0 for none) allows.
bool keep_spring_joints(Context& context, SkinnedModel& model, int limit) {
    if (!stored_skeleton(context, model.asset)) return false;
    Rig whole = model.rig;
    keep_vrm_joints(context, model.asset, model.mesh, whole.skeleton, whole.weights);
    if (whole.size() == model.rig.size() || (limit > 0 && std::ssize(whole.skeleton.joints) > limit)) return false;
    model.rig = std::move(whole);
    return true;
}

/// Clips and controls only add to the document, so its mesh and rig are read back at most once for all of them.
Export animate_and_write(Job& job, Export result, const RigOptions& options) {
    Context& context = job.context;
    const bool poses = options.proof.test_clip || options.controls, clips = !options.motion.clips.empty();
    Model model = poses || clips ? model_of(context, result.asset) : Model{result.asset};
    if (poses) {
        const Rig rig = read_rig(context, model);
        if (options.proof.test_clip) model.asset = with_test_clip(context, model.asset, rig);
        if (options.controls) model.asset = animation::with_controls(model.asset, rig);
    }
    const Export animated = clips ? with_requested_clips(job, model, options.motion) : Export{model.asset};
    result.asset = animated.asset;
    result.clips = animated.clips;
    result.one_shots = animated.one_shots;
    return job.write_output(std::move(result));
}

struct SkinnedFit {
    FittedModel fitted;
    std::vector<bool> rigid;  ///< For each point of the mesh, or empty.
    SkinningResult skinning;
};

SkinnedFit skin_fit(Context& context, FittedModel fitted, const RigOptions& options) {
    std::vector<bool> rigid = rigid_vertices(context, fitted.mesh, fitted.body.surface, options.weights);
    if (!options.control.rest_pose.empty()) {
        fitted = in_rest_pose(context, std::move(fitted), options.control.rest_pose, options.weights);
    }
    SkinningResult skinning = skin_with_joint_search(context, fitted, options.weights,
                                                     complete_thresholds(options.proof.thresholds), options.refine);
    return {std::move(fitted), std::move(rigid), std::move(skinning)};
}

/// The default's rig of `model` is a candidate too, so the best quality never has more findings. `warnings` are those
/// from before the fit.
SkinnedFit best_or_default(Context& context, SkinnedFit best, Model model, RigOptions options,
                           SkeletonOverrides overrides, std::vector<std::string> warnings) {
    const Thresholds thresholds = complete_thresholds(options.proof.thresholds);
    const Diagnosis found = whole_diagnosis(context, best.fitted, best.skinning, thresholds);
    if (found.findings.empty()) return best;
    options.weights.quality = "default";
    overrides.ensemble = false;
    std::swap(context.warnings, warnings);
    SkinnedFit usual =
        skin_fit(context, fit_model(context, std::move(model), options.body, options.force, overrides), options);
    if (has_fewer_faults(whole_diagnosis(context, usual.fitted, usual.skinning, thresholds), found)) {
        context.warnings.emplace_back("The default quality gave a rig with fewer findings, so that one was kept.");
        return usual;
    }
    context.warnings = std::move(warnings);
    return best;
}

Report rig_creature(Job& job, SkinnedFit made, const RigOptions& options, Export result) {
    Context& context = job.context;
    const Thresholds thresholds = complete_thresholds(options.proof.thresholds);
    const int most_joints = options.control.max_joints;
    FittedModel& fitted = made.fitted;
    SkinningResult& skinning = made.skinning;
    fitted.rig.weights = std::move(skinning.weights);
    if (!options.save_skeleton.empty()) job.write_last(options.save_skeleton, skeleton_json(fitted.rig));
    if (keep_spring_joints(context, fitted, most_joints)) skinning.diagnosis.reset();

    // Put the rig in the document, then test and repair it.
    Diagnosis anatomy =
        context.stage("tests", [&] { return diagnose_anatomy(fitted.assessment, fitted.rig, thresholds); });
    const Asset rigged = context.stage("write", [&] {
        return with_noted_statements(with_rig(context, fitted, fitted.rig, result.dropped),
                                     names_of(fitted.assessment.stated));
    });
    TestedAsset tested = test_written_rig(context, rigged, fitted.mesh, std::move(fitted.rig), std::move(skinning),
                                          options.proof, made.rigid);
    if (most_joints > 0 && std::ssize(tested.rig.skeleton.joints) > most_joints && !options.proof.repairs.empty()) {
        context.warnings.push_back(
            fmt::format("The repairs that were asked for bring the rig to {} joints, which is over the limit of {}.",
                        tested.rig.size(), most_joints));
    }

    // Write.
    if (!options.proof.preview.empty()) job.write_last(options.proof.preview, std::move(tested.preview));
    result.asset = animation::without_controls(tested.asset);
    result.describe(tested.rig, options.weights.most_influences());
    result = animate_and_write(job, std::move(result), options);

    Report report{.method = options.weights.method,
                  .diagnosis = with_anatomy(std::move(tested.diagnosis), std::move(anatomy)),
                  .repairs = std::move(tested.repairs),
                  .up = axis_name(fitted.stance.up),
                  .forward = axis_name(fitted.stance.forward)};
    for (const Hypothesis& rival : fitted.rivals)
        report.alternatives.push_back({name_of(rival.plan), rival.up, rival.forward, rival.score});
    return job.report(result, std::move(report));
}

Report rig_mechanism(Job& job, const Model& model, const Machine& machine, const RigOptions& options, Export result) {
    Context& context = job.context;
    const Rig rig = rig_of(machine);
    const Diagnosis diagnosis = test_mechanism(context, model.mesh, machine, options.proof);
    result.asset = context.stage("write", [&] {
        return with_articulations(with_rig(context, model, rig, result.dropped), model.mesh, machine);
    });
    result.describe(rig);
    return job.report(animate_and_write(job, std::move(result), options), {.diagnosis = diagnosis});
}

}  // namespace

Report rig(const std::filesystem::path& input, const std::filesystem::path& output, const RigOptions& asked) {
    Job job("rig", input, output, asked.run, asked.files);
    return job.run([&] {
        // Settle the options and name the files, before any work.
        Context& context = job.context;
        RigOptions options = asked;
        options::validate(options);
        job.will_deliver(options.delivery);
        const bool mechanical = wants_mechanism(context, options, job.delivery.is("mechanism"));
        Export result{.new_rig = true,
                      .stated_joints = !asked.control.names.empty() || !asked.control.skeleton.empty()};
        if (!mechanical) result.changes = apply_profile_defaults(context, job.delivery, options);
        check_options(context, options.body);
        check_options(options.weights);
        check_options(context, options.proof);
        job.will_write(options.proof.preview);
        will_read_clips(job, options.motion);
        job.will_write(options.save_skeleton);
        SkeletonOverrides overrides = read_overrides(job, options);

        // Read.
        Model model = job.read_input();
        if (!options.replace) refuse_skinned(context, model.asset);
        job.write_ahead(model);
        // The old skeleton's generated clips would lose some channels, and then pass for the user's own.
        if (!options.motion.clips.empty()) model.asset = without_generated_clips(context, model.asset, result.dropped);
        model.asset = without_correctives(context, model.asset, result.dropped);
        if (mechanical) return rig_mechanism(job, model, fit_mechanism(context, model, options), options, result);
        if (job.backend_note.empty()) try_card_if_due(context, model, options);

        // Fit. An avatar keeps its own springs, and nothing swings in a print.
        if (has_vrm_springs(model.asset) || job.delivery.is("print") || job.delivery.is("print-articulated")) {
            overrides.options.auto_chains = false;
        }
        overrides.ensemble = options.weights.quality == "best";
        Model spare = overrides.ensemble ? model : Model{};
        const std::vector<std::string> warnings = context.warnings;
        FittedModel fitted = fit_model(context, std::move(model), options.body, options.force, overrides);
        if (fitted.rig.plan != Plan::none) {
            SkinnedFit made = skin_fit(context, std::move(fitted), options);
            if (overrides.ensemble)
                made = best_or_default(context, std::move(made), std::move(spare), options, overrides, warnings);
            return rig_creature(job, std::move(made), options, result);
        }

        // It is no creature, so the profile's defaults for one do not apply.
        const std::optional<Machine> machine = evident_mechanism(context, fitted, asked);
        if (!machine) refuse_non_creature(context, fitted.anatomy);
        result.changes.clear();
        return rig_mechanism(job, fitted, *machine, asked, result);
    });
}

}  // namespace sinew
