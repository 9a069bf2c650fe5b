// Telling a mechanism from a plain object that is built of several parts.
#pragma once

#include <span>

#include "mechanism/assembly.hpp"

namespace sinew::mechanism {

/// Whether some moving part is of a kind that fixed things seldom imitate. `joints` has the joint of `machine` that
/// moves each part, and its ranges are already limited by collisions.
bool is_evidently_mechanical(const ShellSet& model, const Assembly& assembly, const Machine& machine,
                             std::span<const int> joints);

}  // namespace sinew::mechanism
