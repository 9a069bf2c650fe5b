#include "skinning/repair/test_and_repair.hpp"

#include <algorithm>

#include "animation/driven_clip.hpp"
#include "io/encodings.hpp"
#include "io/json/json_text.hpp"
#include "quality/pose_test/run_pose_tests.hpp"
#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "quality/preview/pose_sheet.hpp"
#include "skinning/repair/repairs.hpp"

namespace sinew {
namespace {

/// Each repair reads and rewrites the asset, and may meet the same thing.
void drop_repeated_warnings(std::vector<std::string>& warnings) {
    std::vector<std::string> distinct;
    for (const std::string& warning : warnings) {
        if (std::ranges::count(distinct, warning) == 0) distinct.push_back(warning);
    }
    warnings = std::move(distinct);
}

}  // namespace

void check_options(const Context& context, const ProofOptions& options) {
    for (const auto& [symptom, limit] : options.thresholds) {
        const std::vector<std::string> names = symptom_names();
        if (std::ranges::count(names, symptom) == 0) {
            context.refuse("there is no symptom \"" + symptom + "\"", suggestion(symptom, names));
        }
        if (!(limit.warn >= 0 && limit.fail >= limit.warn)) {
            context.refuse("the thresholds of " + symptom + " are negative or out of order",
                           "Give the value that warns, and then one at least as great that fails.");
        }
    }
    if (!options.preview.empty() && lower_case(options.preview.extension().string()) != ".png") {
        throw Error(ErrorKind::bad_input, options.preview.string(), "a preview is a PNG", "End its name in .png.");
    }
}

TestedAsset test_and_repair(Context& context, const Model& model, int influences, const ProofOptions& options,
                            std::vector<RepairOutcome> earlier, const std::vector<bool>& rigid, const Rig* posed_as) {
    const Thresholds thresholds = complete_thresholds(options.thresholds);
    const bool repairs = !options.repairs.empty();
    const std::optional<Skeleton> skeleton = stored_skeleton(context, model.asset);
    if ((repairs || options.test_clip) && skeleton &&
        is_unposable(check_stored_skin(context, model.asset, model.mesh, *skeleton, influences, thresholds))) {
        context.refuse("its skin is too broken to pose or repair", "Run \"sinew test\" on it alone to see why.");
    }
    TestedAsset tested{.asset = model.asset, .repairs = std::move(earlier)};
    if (repairs) {
        tested.asset = context.stage("repairs", [&] {
            return with_repairs(context, model.asset, options.repairs, influences, thresholds, tested.repairs, rigid);
        });
    }
    const RigTestResult result = context.stage("tests", [&] {
        return run_pose_tests(context, tested.asset, repairs ? flatten(context, tested.asset) : model.mesh, influences,
                              thresholds, TestDepth::everything, posed_as);
    });
    drop_repeated_warnings(context.warnings);
    tested.diagnosis = result.diagnosis;
    tested.rig = result.model ? result.model->rig : Rig{skeleton.value_or(Skeleton{})};
    if (!options.preview.empty()) {
        tested.preview = context.stage("preview", [&] {
            return result.model ? preview_sheet(*context.backend, result.model->skinned, result.metrics,
                                                result.pose_findings, result.diagnosis)
                                : findings_sheet(result.diagnosis);
        });
    }
    return tested;
}

Asset with_test_clip(Context& context, const Asset& asset, const Rig& rig) {
    const Clip clip = range_of_motion_clip(context, asset, rig);
    return with_added_clips(context, asset, {&clip, 1});
}

}  // namespace sinew
