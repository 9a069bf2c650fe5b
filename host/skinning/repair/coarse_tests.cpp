#include "skinning/repair/coarse_tests.hpp"

#include <algorithm>

#include "kernels/backend.hpp"
#include "skinning/repair/refinement.hpp"

namespace sinew {
namespace {

void remeasure(Backend& backend, const Thresholds& thresholds, CoarseTest& test) {
    test.metrics = measure_joints(backend, test.skinned, TestDepth::named_poses);
    test.pose_findings = pose_findings_of(test.skinned, test.metrics, thresholds);
}

/// Whether no point's weight on any joint differs by enough to change a measure.
bool nearly_equal(const Weights& a, const Weights& b) {
    constexpr float tolerance = 0.01F;
    const std::size_t width = a.influences;
    for (std::size_t slot = 0; slot < a.values.size(); ++slot) {
        float other = 0;
        for (std::size_t k = slot - slot % width; k < slot - slot % width + width; ++k) {
            if (b.joints[k] == a.joints[slot]) other += b.values[k];
        }
        if (a.values[slot] > 0 && std::abs(a.values[slot] - other) > tolerance) return false;
    }
    return true;
}

}  // namespace

CoarseTest test_coarse_weights(Backend& backend, const Rig& rig, const BodyFrame& frame, const CoarseWeights& coarse,
                               int influences, const Thresholds& thresholds) {
    const SkinGraph& graph = coarse.graph;
    std::vector<Blend> nodes(graph.size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) nodes[node] = {{node, node, node}, {1, 0, 0}};
    CoarseTest test{{to_body(frame, analysed(rig)), frame, graph.positions, graph.triangles, graph.shells}};
    test.skinned.rig.weights = on_joints(
        backend.strongest(*backend.adopt(coarse.values, coarse.bones.size()), nodes, influences), coarse.bones);
    prepare_surface(test.skinned);
    remeasure(backend, thresholds, test);
    return test;
}

std::vector<RepairOutcome> refine_coarse_weights(Backend& backend, const Thresholds& thresholds, CoarseTest& test,
                                                 CoarseWeights& coarse) {
    const Weights solved = test.skinned.rig.weights, &refined = test.skinned.rig.weights;
    std::vector<RepairOutcome> outcomes =
        refine_weights(backend, test.skinned, thresholds, test.metrics, test.pose_findings);
    const std::size_t columns = coarse.bones.size(), width = solved.influences;
    std::vector<std::size_t> column_of(test.skinned.rig.size());
    for (std::size_t column = 0; column < columns; ++column) column_of[coarse.bones[column].joint] = column;
    for (std::size_t node = 0; node < coarse.graph.size(); ++node) {
        if (same_row(solved, refined, node)) continue;
        float* const row = &coarse.values[node * columns];
        std::fill_n(row, columns, 0.0F);
        for (std::size_t slot = node * width; slot < (node + 1) * width; ++slot) {
            row[column_of[refined.joints[slot]]] += refined.values[slot];
        }
    }
    return outcomes;
}

Diagnosis diagnose_weights(Backend& backend, CoarseTest test, const Surface& surface, const SkinGraph& graph,
                           const Weights& weights, const Thresholds& thresholds) {
    std::vector<std::uint32_t> firsts(surface.points.size()), picks(graph.size());
    for (std::size_t point = surface.welded.size(); point-- > 0;) firsts[surface.welded[point]] = point;
    std::ranges::transform(graph.points, picks.begin(), [&](std::uint32_t point) { return firsts[point]; });
    const Weights tested = std::exchange(test.skinned.rig.weights, gather_rows(weights, picks));
    if (!nearly_equal(tested, test.skinned.rig.weights)) remeasure(backend, thresholds, test);
    measure_named_poses(backend, test.skinned, test.metrics);
    return diagnosis_of(test.skinned, test.metrics, test.pose_findings);
}

}  // namespace sinew
