#include "skinning/repair/coarse_tests.hpp"

#include <algorithm>

#include "kernels/backend.hpp"
#include "skinning/repair/refinement.hpp"

namespace sinew {

SkinnedSurface coarse_surface(const Rig& rig, const BodyFrame& frame, const SkinGraph& graph) {
    SkinnedSurface skinned{to_body(frame, analysed(rig)), frame, graph.positions, graph.triangles, graph.shells};
    prepare_surface(skinned);
    skinned.staged = graph.mesh;
    return skinned;
}

Diagnosis diagnose_weights(Backend& backend, SkinnedSurface& skinned, const Surface& surface, const SkinGraph& graph,
                           const Weights& weights, const Thresholds& thresholds) {
    std::vector<std::uint32_t> firsts(surface.points.size()), picks(graph.size());
    for (std::size_t point = surface.welded.size(); point-- > 0;) firsts[surface.welded[point]] = point;
    std::ranges::transform(graph.points, picks.begin(), [&](std::uint32_t point) { return firsts[point]; });
    skinned.rig.weights = gather_rows(weights, picks);
    const PoseMetrics metrics = measure_rig(backend, skinned, TestDepth::named_poses);
    return diagnosis_of(skinned, metrics, pose_findings_of(skinned, metrics, thresholds));
}

std::vector<RepairOutcome> mend_coarse_weights(Backend& backend, SkinnedSurface& skinned, int influences,
                                               const Thresholds& thresholds, CoarseWeights& coarse) {
    const std::size_t columns = coarse.bones.size();
    std::vector<Blend> nodes(coarse.graph.size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) nodes[node] = {{node, node, node}, {1, 0, 0}};
    const Weights solved =
        on_joints(backend.strongest(*backend.adopt(coarse.values, columns), nodes, influences), coarse.bones);
    const Weights& refined = skinned.rig.weights = solved;
    std::vector<RepairOutcome> outcomes =
        refine_weights(backend, skinned, thresholds, TestDepth::named_poses, Verdict::warn);

    const std::size_t width = solved.influences;
    std::vector<std::size_t> column_of(skinned.rig.size());
    for (std::size_t column = 0; column < columns; ++column) column_of[coarse.bones[column].joint] = column;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (same_row(solved, refined, node)) continue;
        float* const row = &coarse.values[node * columns];
        std::fill_n(row, columns, 0.0F);
        for (std::size_t slot = node * width; slot < (node + 1) * width; ++slot) {
            row[column_of[refined.joints[slot]]] += refined.values[slot];
        }
    }
    return outcomes;
}

}  // namespace sinew
