#pragma once

#include <string>

#include "quality/pose_test/judgement.hpp"

namespace sinew {

/// A PNG of the subject at rest and in each named pose, with the trouble marked, and then a close view of each of the
/// worst complaints.
std::string preview_sheet(Backend& backend, const Subject& subject, const Examination& examination,
                          std::span<const Complaint> complaints, const Diagnosis& diagnosis);

/// A PNG that only lists the findings, for a rig that cannot be posed.
std::string findings_sheet(const Diagnosis& diagnosis);

}  // namespace sinew
