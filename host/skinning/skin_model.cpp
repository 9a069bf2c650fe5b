#include "skinning/skin_model.hpp"

#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skinning/repair/coarse_tests.hpp"

namespace sinew {

SkinningResult skin_model(Context& context, const FittedModel& fitted, const WeightOptions& options,
                          const Thresholds& thresholds, bool refine) {
    Backend& backend = *context.backend;
    const Surface& surface = fitted.body.surface;
    Rig solved = fitted.rig;
    solved.skeleton = solved_joints(fitted);
    WeightSolution solution = solve_coarse(context, fitted.body, solved.skeleton, options);
    if (solution.direct) return {scene_weights(context, fitted, options, solution)};

    SkinningResult skinning;
    CoarseTest test = context.stage("tests", [&] {
        CoarseTest first =
            test_coarse_weights(backend, solved, surface.frame, solution.coarse, options.most_influences(), thresholds);
        if (refine) skinning.repairs = refine_coarse_weights(backend, thresholds, first, solution.coarse);
        return first;
    });
    skinning.weights = scene_weights(context, fitted, options, solution);
    if (!fitted.parts.others.empty()) return skinning;

    skinning.diagnosis = context.stage("tests", [&] {
        if (!fitted.chains.empty()) test.skinned.rig.skeleton = surface.frame.to_body(fitted.rig.skeleton);
        Diagnosis diagnosis =
            diagnose_weights(backend, std::move(test), surface, solution.coarse.graph, skinning.weights, thresholds);
        std::ranges::move(
            check_seams(fitted.model.mesh, surface.welded, fitted.rig.skeleton, skinning.weights, thresholds),
            std::back_inserter(diagnosis.findings));
        return diagnosis;
    });
    return skinning;
}

}  // namespace sinew
