#pragma once

#include "io/json/json_text.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// The members of a report that tell of the pose tests and the repairs. There are none if no test ran.
JsonMembers diagnosis_members(const Report& report);

}  // namespace sinew
