#pragma once

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew {

/// Cuts three loops around each of `joints`, and weights them so that the bend lies between the outer two. With
/// `along_forearms`, a forearm whose faces are too long to twist gets loops too, and is added to `joints`. The surface
/// stays where it was, and each new vertex blends the UVs, normals and morph targets of the face that it cuts.
Asset with_edge_loops(Context& context, const TestModel& model, const PoseMetrics& metrics, std::vector<int>& joints,
                      bool along_forearms, int influences);

}  // namespace sinew
