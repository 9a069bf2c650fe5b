#pragma once

#include "flesh.hpp"

namespace sinew {

/// Sets the plan, forward and roles of a puppet that has its carriers and bones, from its shape alone. Up is +Y.
void roles_from_structure(Puppet& puppet, const Flesh& flesh);

}  // namespace sinew
