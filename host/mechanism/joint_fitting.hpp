#pragma once

#include "mechanism/assembly.hpp"

namespace sinew::mechanism {

/// Infers the role, pivot and motion of `parts[index]` from its name, origin, shape and contact with its parent. If
/// nothing fits, it gets no role. A non-empty `type` restricts the joint type.
void fit_joint(const ShellSet& model, Assembly& assembly, int index, const std::string& type);

}  // namespace sinew::mechanism
