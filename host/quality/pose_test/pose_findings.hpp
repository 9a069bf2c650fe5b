// Applies the thresholds to the measurements.
#pragma once

#include "quality/pose_test/pose_metrics.hpp"

namespace sinew {

/// A finding, with the data that repairs and previews need.
struct PoseFinding {
    RigFinding finding;
    int joint = -1;
    Quat rotation;                      ///< The joint rotation that shows it.
    std::vector<std::uint32_t> points;  ///< The affected points. Empty if it is the skin around the joint.
};

/// The worst first, and notes last. `thresholds` are complete. A finding that another explains is omitted: a joint with
/// too few loops also collapses.
std::vector<PoseFinding> pose_findings_of(const SkinnedSurface& skinned, const PoseMetrics& metrics,
                                          const Thresholds& thresholds);

/// With `earlier` findings, such as those of the structure checks.
Diagnosis diagnosis_of(const SkinnedSurface& skinned, const PoseMetrics& metrics,
                       std::span<const PoseFinding> pose_findings, std::vector<RigFinding> earlier = {});

}  // namespace sinew
