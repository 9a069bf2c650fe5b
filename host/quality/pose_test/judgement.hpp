// From measures to findings.
#pragma once

#include "quality/pose_test/examination.hpp"

namespace sinew {

/// A finding, with what a repair or a picture needs to know of it.
struct Complaint {
    RigFinding finding;
    int joint = -1;
    Quat turn;                          ///< Of the joint, that shows it.
    std::vector<std::uint32_t> points;  ///< The subject's, where it shows. Empty for the skin round the joint.
};

/// `thresholds` are complete. A symptom that another explains is left out: a joint with too few loops also collapses.
std::vector<Complaint> judge(const Subject& subject, const Examination& examination, const Thresholds& thresholds);

/// With `earlier` findings, such as those of the structure checks.
Diagnosis diagnosis_of(const Subject& subject, const Examination& examination, std::span<const Complaint> complaints,
                       std::vector<RigFinding> earlier = {});

}  // namespace sinew
