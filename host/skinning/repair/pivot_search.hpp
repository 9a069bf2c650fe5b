// Where each joint would strain its skin least, found by pose trials.
#pragma once

#include "quality/pose_test/pose_metrics.hpp"

namespace sinew {

/// For each joint of the rig, a step toward the pivot about which its present weights deform best: zero unless it is
/// one of `joints`. The step is damped by `stiffness`, which is the curvature of a prior on the joint's place over the
/// mean curvature of the strain. Makes one call of the backend, with 60 trials for each joint.
std::vector<Vec3> pivot_steps(Backend& backend, const SkinnedSurface& skinned, const PoseMetrics& metrics,
                              std::span<const int> joints, float stiffness);

}  // namespace sinew
