#include "skinning/repair/coarse_tests.hpp"

#include <algorithm>

#include "skinning/repair/refinement.hpp"

namespace sinew {

Diagnosis test_coarse_weights(Backend& backend, const CoarseTest& test, CoarseWeights& coarse,
                              std::vector<RepairOutcome>& outcomes) {
    const SkinGraph& graph = coarse.graph;
    const std::size_t columns = coarse.bones.size(), width = test.influences;
    std::vector<Blend> nodes(graph.size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) nodes[node] = {{node, node, node}, {1, 0, 0}};
    const Weights solved =
        on_joints(backend.strongest(*backend.adopt(coarse.values, columns), nodes, test.influences), coarse.bones);
    Subject subject{to_body(test.frame, test.rig), test.frame, graph.positions, graph.triangles, graph.shells, solved};
    prepare_subject(subject);

    Examination examination = examine_joints(backend, subject, TestDepth::named_poses);
    std::vector<Complaint> complaints = judge(subject, examination, test.thresholds);
    if (test.refine) {
        std::ranges::move(refine_weights(backend, subject, test.thresholds, examination, complaints),
                          std::back_inserter(outcomes));
    }
    examine_poses(backend, subject, examination);

    std::vector<std::size_t> column_of(subject.rig.size());
    for (std::size_t column = 0; column < columns; ++column) column_of[coarse.bones[column].joint] = column;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        if (same_row(solved, subject.weights, node)) continue;
        float* const row = &coarse.values[node * columns];
        std::fill_n(row, columns, 0.0F);
        for (std::size_t slot = node * width; slot < (node + 1) * width; ++slot) {
            row[column_of[subject.weights.joints[slot]]] += subject.weights.values[slot];
        }
    }
    return diagnosis_of(subject, examination, complaints);
}

}  // namespace sinew
