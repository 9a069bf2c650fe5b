#include "skinning/repair/reweighing.hpp"

#include <algorithm>
#include <map>

#include "quality/pose_test/structure_checks.hpp"
#include "skinning/repair/refinement.hpp"

namespace sinew {

Weights mesh_weights(const Specimen& specimen, const Weights& edited, int influences) {
    Weights weights = zero_weights(specimen.welded.size(), influences);
    for (std::size_t point = 0; point < specimen.welded.size(); ++point) {
        const std::uint32_t place = specimen.welded[point];
        const bool kept = same_row(edited, specimen.subject.rig.weights, place);
        pack_row(kept ? unpack_row(specimen.rig.weights, point) : unpack_row(edited, place), weights, point);
    }
    return weights;
}

Asset with_refined_weights(Context& context, const Specimen& specimen, int influences, const Thresholds& thresholds,
                           std::vector<RepairOutcome>& outcomes) {
    const Skeleton& skeleton = specimen.rig.skeleton;
    std::vector<RigFinding> flaws =
        check_stored_skin(context, specimen.asset, specimen.mesh, skeleton, influences, thresholds);
    std::ranges::move(check_seams(specimen.mesh, specimen.welded, skeleton, specimen.rig.weights, thresholds),
                      std::back_inserter(flaws));
    std::erase_if(flaws, [](const RigFinding& flaw) { return flaw.symptom == "rest_offset"; });

    // Both sides of an open seam get their mean.
    std::map<std::uint32_t, WeightRow> seams;
    for (const SeamGap& gap : seam_gaps(specimen.mesh, specimen.welded, specimen.rig.weights))
        seams[specimen.welded[gap.point]];
    for (std::size_t point = 0; point < specimen.welded.size(); ++point) {
        const auto seam = seams.find(specimen.welded[point]);
        if (seam != seams.end()) add_row(seam->second, specimen.rig.weights, point, 1);
    }
    Subject subject = specimen.subject;
    for (auto& [place, row] : seams) pack_row(row, subject.rig.weights, place);

    Examination examination = examine(*context.backend, subject, TestDepth::sweeps);
    std::vector<Complaint> complaints = judge(subject, examination, thresholds);
    const std::vector<RepairOutcome> refined =
        refine_weights(*context.backend, subject, thresholds, examination, complaints);
    if (flaws.empty() && refined.empty()) return specimen.asset;
    Weights weights = mesh_weights(specimen, subject.rig.weights, influences);
    for (std::size_t point = 0; point < specimen.welded.size(); ++point) {
        const std::uint32_t place = specimen.welded[point];
        if (seams.contains(place)) pack_row(unpack_row(subject.rig.weights, place), weights, point);
    }
    Asset asset = with_weights(context, specimen.asset, specimen.mesh, weights);

    std::vector<RigFinding> left = check_stored_skin(context, asset, specimen.mesh, skeleton, influences, thresholds);
    std::ranges::move(check_seams(specimen.mesh, specimen.welded, skeleton, weights, thresholds),
                      std::back_inserter(left));
    for (const RigFinding& flaw : flaws) {
        const auto same = std::ranges::find_if(
            left, [&](const RigFinding& other) { return other.symptom == flaw.symptom && other.joint == flaw.joint; });
        outcomes.push_back({"weights", flaw.joint, flaw.symptom, flaw.value, same == left.end() ? 0 : same->value});
    }
    outcomes.insert(outcomes.end(), refined.begin(), refined.end());
    return asset;
}

}  // namespace sinew
