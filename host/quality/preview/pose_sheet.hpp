#pragma once

#include <string>

#include "quality/pose_test/pose_findings.hpp"

namespace sinew {

/// A PNG of the rest pose and each named pose with the findings highlighted, followed by close-ups of the worst.
std::string preview_sheet(Backend& backend, const SkinnedSurface& skinned, const PoseMetrics& metrics,
                          std::span<const PoseFinding> pose_findings, const Diagnosis& diagnosis);

/// A PNG that only lists the findings, for a rig that cannot be posed.
std::string findings_sheet(const Diagnosis& diagnosis);

}  // namespace sinew
