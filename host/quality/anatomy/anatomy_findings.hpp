// The anatomy's part in a diagnosis: a confidence, and a finding for each grave doubt.
#pragma once

#include "sinew/diagnosis.hpp"
#include "skeleton/plausibility/assessment.hpp"

namespace sinew {

/// `rig` has weights for the mesh that was assessed, and `thresholds` are complete.
Diagnosis diagnose_anatomy(const Assessment& assessment, const Rig& rig, const Thresholds& thresholds);

/// A wrong skeleton is the cause of whatever else was found, so its findings come first among equals.
Diagnosis with_anatomy(Diagnosis deformation, Diagnosis anatomy);

}  // namespace sinew
