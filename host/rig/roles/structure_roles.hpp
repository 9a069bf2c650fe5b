#pragma once

#include "rig/roles/skin_bounds.hpp"

namespace sinew {

/// Sets the plan, forward and roles of a rig that has its carriers and bones, from its shape alone. Up is +Y.
/// A plan and a facing that the rig already has are kept.
void roles_from_structure(Rig& rig, const SkinBounds& bounds);

}  // namespace sinew
