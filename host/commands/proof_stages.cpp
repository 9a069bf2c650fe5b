#include "commands/proof_stages.hpp"

#include <algorithm>

#include "animation/driven_clip.hpp"
#include "io/encodings.hpp"
#include "io/gltf/read_rig.hpp"
#include "io/json/json_text.hpp"
#include "quality/pose_test/checkup.hpp"
#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/symptoms.hpp"
#include "quality/preview/pose_sheet.hpp"
#include "skinning/repair/coarse_tests.hpp"
#include "skinning/repair/repairs.hpp"

namespace sinew {
namespace {

Asset with_test_clip(Job& job, const Asset& asset, const Rig& rig) {
    const Clip clip = range_of_motion_clip(job.context, asset, rig);
    return with_clips(job.context, asset, {&clip, 1});
}

/// Each repair reads and rewrites the asset, and may meet the same thing.
void drop_repeated_warnings(std::vector<std::string>& warnings) {
    std::vector<std::string> distinct;
    for (const std::string& warning : warnings) {
        if (std::ranges::count(distinct, warning) == 0) distinct.push_back(warning);
    }
    warnings = std::move(distinct);
}

}  // namespace

void check_options(Job& job, const ProofOptions& options) {
    for (const auto& [symptom, limit] : options.thresholds) {
        const std::vector<std::string> names = symptom_names();
        if (std::ranges::count(names, symptom) == 0) {
            job.context.refuse("there is no symptom \"" + symptom + "\"", suggestion(symptom, names));
        }
        if (!(limit.warn >= 0 && limit.fail >= limit.warn)) {
            job.context.refuse("the thresholds of " + symptom + " are negative or out of order",
                               "Give the value that warns, and then one at least as great that fails.");
        }
    }
    if (!options.preview.empty() && lower_case(options.preview.extension().string()) != ".png") {
        throw Error(ErrorKind::bad_input, options.preview.string(), "a preview is a PNG", "End its name in .png.");
    }
    job.will_write(options.preview);
}

void test_while_weighing(Job& job, const RigNotes& notes, const ProofOptions& options, bool refine) {
    job.on_coarse_weights = [&job, notes, refine, thresholds = complete_thresholds(options.thresholds)](
                                CoarseWeights& coarse, const BodyFrame& frame) {
        Context& context = job.context;
        job.report.diagnosis = context.stage("tests", [&] {
            const Rig rig = make_rig(job.report.skeleton, notes);
            return test_coarse_weights(*context.backend, {rig, frame, job.report.influences, thresholds, refine},
                                       coarse, job.report.repairs);
        });
        // This ran inside the other stage, which must not count it too.
        const auto seconds = [&](const char* name) -> double& {
            return std::ranges::find(context.stage_seconds, name, [](const auto& stage) { return stage.first; })
                ->second;
        };
        seconds("weights") -= seconds("tests");
    };
}

Asset prove_fully(Job& job, Asset asset, const Mesh& mesh, const ProofOptions& options,
                  const std::vector<bool>& rigid) {
    Context& context = job.context;
    Report& report = job.report;
    const Thresholds thresholds = complete_thresholds(options.thresholds);
    const bool repairs = !options.repairs.empty();
    if (repairs || options.test_clip) {
        const std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
        if (skeleton &&
            is_unposable(check_stored_skin(context, asset, mesh, *skeleton, report.influences, thresholds))) {
            context.refuse("its skin is too broken to pose or repair", "Run \"sinew test\" on it alone to see why.");
        }
    }
    if (repairs) {
        asset = context.stage("repairs", [&] {
            return with_repairs(context, asset, options.repairs, report.influences, thresholds, report.repairs, rigid);
        });
    }
    const RigCheckup checkup = context.stage("tests", [&] {
        return check_up(context, asset, repairs ? flatten(context, asset) : mesh, report.influences, thresholds);
    });
    drop_repeated_warnings(context.warnings);
    report.diagnosis = checkup.diagnosis;
    if (!options.preview.empty()) {
        job.write_last(options.preview, context.stage("preview", [&] {
            return checkup.specimen ? preview_sheet(*context.backend, checkup.specimen->subject, checkup.examination,
                                                    checkup.complaints, checkup.diagnosis)
                                    : findings_sheet(checkup.diagnosis);
        }));
    }
    if (report.plan.empty()) report.plan = name_of(checkup.specimen ? checkup.specimen->rig.plan : Plan::other);
    if (repairs || report.skeleton.joints.empty()) {
        report.skeleton = checkup.specimen ? checkup.specimen->rig.skeleton : *stored_skeleton(context, asset);
    }
    return options.test_clip && checkup.specimen ? with_test_clip(job, asset, checkup.specimen->rig) : asset;
}

Asset prove_new_rig(Job& job, const Asset& asset, const Mesh& mesh, const Body& body, const Weights& weights,
                    const ProofOptions& options, const std::vector<bool>& rigid) {
    Context& context = job.context;
    Report& report = job.report;
    // A method from outside has no coarse level.
    if (!report.diagnosis || !options.repairs.empty() || !options.preview.empty()) {
        return prove_fully(job, asset, flatten(context, asset), options, rigid);
    }
    context.stage("tests", [&] {
        const Thresholds thresholds = complete_thresholds(options.thresholds);
        std::vector<RigFinding>& findings = report.diagnosis->findings;
        std::ranges::move(check_stored_skin(context, asset, mesh, report.skeleton, report.influences, thresholds),
                          std::back_inserter(findings));
        std::ranges::move(check_seams(mesh, body.surface.welded, report.skeleton, weights, thresholds),
                          std::back_inserter(findings));
        settle_verdict(*report.diagnosis);
    });
    return options.test_clip ? with_test_clip(job, asset, read_rig(context, asset, flatten(context, asset))) : asset;
}

}  // namespace sinew
