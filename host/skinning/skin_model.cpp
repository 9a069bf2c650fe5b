#include "skinning/skin_model.hpp"

#include <algorithm>

#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skinning/repair/coarse_tests.hpp"
#include "skinning/repair/refinement.hpp"

namespace sinew {

std::tuple<std::ptrdiff_t, std::size_t, float> badness(const Diagnosis& diagnosis) {
    float excess = 0;
    // A ratio to a limit of 0 has no meaning, so the value itself counts. Either way a finding counts for more than 1.
    for (const RigFinding& finding : diagnosis.findings)
        excess += finding.limit > 0 ? finding.value / finding.limit : 1 + finding.value;
    return {std::ranges::count(diagnosis.findings, Verdict::fail, &RigFinding::severity), diagnosis.findings.size(),
            excess};
}

SkinningResult skin_model(Context& context, const FittedModel& fitted, const WeightOptions& options,
                          const Thresholds& thresholds, bool refine) {
    Backend& backend = *context.backend;
    const Surface& surface = fitted.body.surface;
    const Skeleton solved = solved_joints(fitted);
    WeightSolution solution = solve_coarse(context, fitted.body, solved, options);
    // Other figures are not on the coarse level, so it cannot stand for a model that has any.
    const bool alone = fitted.parts.others.empty();
    if (solution.direct || (!alone && !refine)) return {scene_weights(context, fitted, options, solution)};

    SkinnedSurface skinned = context.stage("tests", [&] {
        Rig rig = fitted.rig;
        if (!alone || fitted.chains.empty()) rig.skeleton = solved;
        return coarse_surface(rig, surface.frame, solution.coarse.graph);
    });
    const auto mend = [&] {
        return context.stage("tests", [&] {
            return mend_coarse_weights(backend, skinned, options.most_influences(), thresholds, solution.coarse);
        });
    };
    const auto finish = [&](std::vector<RepairOutcome> repairs) {
        SkinningResult result{scene_weights(context, fitted, options, solution)};
        result.repairs = std::move(repairs);
        if (!alone) return result;
        result.diagnosis = context.stage("tests", [&] {
            Diagnosis diagnosis =
                diagnose_weights(backend, skinned, surface, solution.coarse.graph, result.weights, thresholds);
            std::ranges::move(check_seams(fitted.mesh, surface.welded, fitted.rig.skeleton, result.weights, thresholds),
                              std::back_inserter(diagnosis.findings));
            return diagnosis;
        });
        return result;
    };
    if (!alone) return finish(mend());

    SkinningResult best = finish({});
    if (refine && std::ranges::any_of(best.diagnosis->findings, weights_can_mend)) {
        Weights unmended = skinned.rig.weights;
        std::vector<RepairOutcome> repairs = mend();
        SkinningResult mended = repairs.empty() ? SkinningResult{} : finish(std::move(repairs));
        if (mended.diagnosis && badness(*mended.diagnosis) < badness(*best.diagnosis)) {
            best = std::move(mended);
        } else {
            skinned.rig.weights = std::move(unmended);
        }
    }
    best.tested = std::move(skinned);
    return best;
}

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

}  // namespace sinew
