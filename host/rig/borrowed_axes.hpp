// Roles that a file does not state are inferred from its skin, so two skins on one skeleton may be read differently.
#pragma once

#include "rig/rig.hpp"

namespace sinew {

/// `rig` with the plan, directions, roles and axes of `source`, so that the two take the same poses. Both are
/// `analysed`, and joints are paired by name. Only helpers may lack a counterpart: otherwise it throws `Error`, naming
/// `file`, which `rig` is from.
Rig with_axes_of(Rig rig, const Rig& source, const std::string& file);

}  // namespace sinew
