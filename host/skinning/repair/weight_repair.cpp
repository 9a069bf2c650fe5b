#include "skinning/repair/weight_repair.hpp"

#include <algorithm>
#include <map>

#include "quality/pose_test/structure_checks.hpp"
#include "skinning/repair/refinement.hpp"

namespace sinew {

Weights mesh_weights(const TestModel& model, const Weights& edited, int influences) {
    Weights weights = zero_weights(model.welded.size(), influences);
    for (std::size_t point = 0; point < model.welded.size(); ++point) {
        const std::uint32_t place = model.welded[point];
        const bool kept = same_row(edited, model.skinned.rig.weights, place);
        pack_row(kept ? unpack_row(model.rig.weights, point) : unpack_row(edited, place), weights, point);
    }
    return weights;
}

Asset with_refined_weights(Context& context, const TestModel& model, int influences, const Thresholds& thresholds,
                           std::vector<RepairOutcome>& outcomes) {
    const Skeleton& skeleton = model.rig.skeleton;
    std::vector<RigFinding> flaws =
        check_stored_skin(context, model.asset, model.mesh, skeleton, influences, thresholds);
    std::ranges::move(check_seams(model.mesh, model.welded, skeleton, model.rig.weights, thresholds),
                      std::back_inserter(flaws));
    std::erase_if(flaws, [](const RigFinding& flaw) { return flaw.symptom == "rest_offset"; });

    // Both sides of an open seam get their mean.
    std::map<std::uint32_t, WeightRow> seams;
    for (const SeamGap& gap : seam_gaps(model.mesh, model.welded, model.rig.weights)) seams[model.welded[gap.point]];
    for (std::size_t point = 0; point < model.welded.size(); ++point) {
        const auto seam = seams.find(model.welded[point]);
        if (seam != seams.end()) add_row(seam->second, model.rig.weights, point, 1);
    }
    SkinnedSurface skinned = model.skinned;
    for (auto& [place, row] : seams) pack_row(row, skinned.rig.weights, place);

    const std::vector<RepairOutcome> refined =
        refine_weights(*context.backend, skinned, thresholds, TestDepth::sweeps, Verdict::pass);
    if (flaws.empty() && refined.empty()) return model.asset;
    Weights weights = mesh_weights(model, skinned.rig.weights, influences);
    for (std::size_t point = 0; point < model.welded.size(); ++point) {
        const std::uint32_t place = model.welded[point];
        if (seams.contains(place)) pack_row(unpack_row(skinned.rig.weights, place), weights, point);
    }
    Asset asset = with_weights(context, model.asset, model.mesh, weights);

    std::vector<RigFinding> left = check_stored_skin(context, asset, model.mesh, skeleton, influences, thresholds);
    std::ranges::move(check_seams(model.mesh, model.welded, skeleton, weights, thresholds), std::back_inserter(left));
    for (const RigFinding& flaw : flaws) {
        const auto same = std::ranges::find_if(
            left, [&](const RigFinding& other) { return other.symptom == flaw.symptom && other.joint == flaw.joint; });
        outcomes.push_back({"weights", flaw.joint, flaw.symptom, flaw.value, same == left.end() ? 0 : same->value});
    }
    outcomes.insert(outcomes.end(), refined.begin(), refined.end());
    return asset;
}

}  // namespace sinew
