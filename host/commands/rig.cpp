#include "sinew/rig.hpp"

#include "animation/ik/ik_controls.hpp"
#include "commands/auto_backend/backend_trial.hpp"
#include "commands/clip_requests.hpp"
#include "commands/face_requests.hpp"
#include "commands/options/table.hpp"
#include "commands/rig_inputs.hpp"
#include "io/gltf/clips/generated_clips.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/vrm/rebinding.hpp"
#include "io/vrm/springs.hpp"
#include "mechanism/mechanism_rig.hpp"
#include "quality/anatomy/anatomy_findings.hpp"
#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/repair/test_and_repair.hpp"
#include "skinning/skin_model.hpp"

namespace sinew {
namespace {

/// The coarse level's diagnosis serves, with the checks of the stored skin, unless the options need the whole mesh.
TestedAsset test_written_rig(Context& context, const Asset& asset, const Mesh& mesh, Rig rig, SkinningResult skinning,
                             const ProofOptions& options, const std::vector<bool>& rigid) {
    const int influences = rig.weights.influences;
    if (!skinning.diagnosis || !options.repairs.empty() || !options.preview.empty()) {
        TestedAsset tested =
            test_and_repair(context, model_of(context, asset), influences, options, std::move(skinning.repairs), rigid);
        if (options.repairs.empty()) tested.rig = std::move(rig);
        return tested;
    }
    Diagnosis& diagnosis = *skinning.diagnosis;
    context.stage("tests", [&] {
        const Thresholds thresholds = complete_thresholds(options.thresholds);
        std::ranges::move(check_stored_skin(context, asset, mesh, rig.skeleton, influences, thresholds),
                          std::back_inserter(diagnosis.findings));
        set_verdict(diagnosis);
    });
    return {asset, std::move(rig), std::move(diagnosis), std::move(skinning.repairs)};
}

/// Adds the joints that an avatar's springs and constraints need, if it has any and `limit` (0 for none) allows.
bool keep_spring_joints(Context& context, const Model& model, int limit, Rig& rig) {
    if (!stored_skeleton(context, model.asset)) return false;
    Rig whole = rig;
    keep_vrm_joints(context, model.asset, model.mesh, whole.skeleton, whole.weights);
    if (whole.size() == rig.size() || (limit > 0 && std::ssize(whole.skeleton.joints) > limit)) return false;
    rig = std::move(whole);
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

/// The stages that use the backend, for a trial of it.
Rig plain_rig(Context& context, const Model& model, const RigOptions& options) {
    const FittedModel fitted = fit_model(context, model, options.body, options.force, {});
    Rig rig = fitted.rig;
    rig.weights = skin_model(context, fitted, {}, complete_thresholds({}), options.refine).weights;
    return rig;
}

Report rig_creature(Job& job, Model input, const RigOptions& options, SkeletonOverrides overrides, Export result) {
    Context& context = job.context;
    const std::optional<FaceMarkers> face = requested_face(options, overrides.landmarks);
    FittedModel fitted = fit_model(context, std::move(input), options.body, options.force, overrides, face);
    if (face) fitted.model = with_face_shapes(context, fitted, *face);
    const std::vector<bool> rigid = rigid_vertices(context, fitted.model.mesh, fitted.body.surface, options.weights);
    if (!options.control.rest_pose.empty()) {
        fitted = in_rest_pose(context, std::move(fitted), options.control.rest_pose, options.weights);
    }
    const Thresholds thresholds = complete_thresholds(options.proof.thresholds);
    SkinningResult skinning = skin_model(context, fitted, options.weights, thresholds, options.refine);
    const Model& model = fitted.model;
    Rig rig = fitted.rig;
    rig.weights = std::move(skinning.weights);
    if (!options.save_skeleton.empty()) job.write_last(options.save_skeleton, skeleton_json(rig));
    if (keep_spring_joints(context, model, options.control.max_joints, rig)) skinning.diagnosis.reset();
    Diagnosis anatomy = context.stage("tests", [&] { return diagnose_anatomy(fitted.assessment, rig, thresholds); });

    const Asset written = context.stage("write", [&] {
        return with_noted_statements(with_rig(context, model, rig, result.dropped), names_of(fitted.assessment.stated));
    });
    TestedAsset tested =
        test_written_rig(context, written, model.mesh, std::move(rig), std::move(skinning), options.proof, rigid);

    if (const int limit = options.control.max_joints;
        limit > 0 && std::ssize(tested.rig.skeleton.joints) > limit && !options.proof.repairs.empty()) {
        context.warnings.push_back("The repairs that were asked for bring the rig to " +
                                   std::to_string(tested.rig.size()) + " joints, which is over the limit of " +
                                   std::to_string(limit) + ".");
    }

    if (!options.proof.preview.empty()) job.write_last(options.proof.preview, std::move(tested.preview));
    result.asset = animation::without_controls(tested.asset);
    result.describe(tested.rig);
    result.influences = options.weights.most_influences();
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
        SkeletonOverrides overrides = read_overrides(job, options.control);

        Model model = job.read_input();
        if (!options.replace) refuse_skinned(context, model.asset);
        // Those of the old skeleton would lose some channels, and then pass for the user's own.
        if (!options.motion.clips.empty()) model.asset = without_generated_clips(context, model.asset, result.dropped);
        model.asset = without_correctives(context, model.asset, result.dropped);
        if (mechanical) return rig_mechanism(job, model, fit_mechanism(context, model, options), options, result);
        if (job.backend_note.empty()) {
            try_card_if_due(context, options.run, model.mesh.triangles.size(),
                            [&](Context& trial) { return plain_rig(trial, model, options); });
        }
        for (const RigidPart& rigid : options.weights.rigid) overrides.rigid_parts.push_back(rigid.part);
        // An avatar keeps its own springs, and nothing swings in a print.
        if (has_vrm_springs(model.asset) || job.delivery.is("print") || job.delivery.is("print-articulated")) {
            overrides.options.auto_chains = false;
        }
        const Asset asset = model.asset;
        try {
            return rig_creature(job, std::move(model), options, overrides, result);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::nothing_to_rig) throw;
            const std::vector<std::string> warnings = context.warnings;
            model = model_of(context, asset);
            context.warnings = warnings;
            const std::optional<Machine> machine = evident_mechanism(context, model, asked);
            if (!machine) throw;
            result.changes.clear();
            return rig_mechanism(job, model, *machine, asked, result);
        }
    });
}

}  // namespace sinew
