#pragma once

#include "mechanism/assembly.hpp"

namespace sinew::machine {

/// Gives `parts[index]` the role, pivot and motion that its name, origin, shape and contact with its parent suggest,
/// or leaves it without. `type` is empty, or the type of joint that it must be.
void guess_joint(const Workshop& workshop, Assembly& assembly, int index, const std::string& type);

}  // namespace sinew::machine
