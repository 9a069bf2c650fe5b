// The flags of the pose tests and repairs, and what is said of their results.
#pragma once

#include "sinew/options.hpp"
#include "sinew/report.hpp"
#include "tools/cli/arguments.hpp"

namespace sinew::cli {

void declare_options(Arguments& arguments, ProofOptions& options);

/// The repairs, the findings and the verdict, if any test ran. `explained` adds each symptom's cause and remedy.
void print_diagnosis(const Report& report, bool explained);

}  // namespace sinew::cli
