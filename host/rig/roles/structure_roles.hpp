#pragma once

#include "rig/roles/skin_bounds.hpp"

namespace sinew {

/// The limbs that a skeleton has, whether its roles or its shape say so.
struct LimbCount {
    std::size_t leg_pairs = 0;  ///< Those that it stands on.
    bool arms = false, wings = false, fins = false;
    bool long_trunk = false;
};

Plan plan_of(LimbCount limbs);

/// Sets the plan, forward and roles of a rig that has its carriers and bones, from its shape alone. Up is +Y.
/// A plan and a facing that the rig already has are kept.
void roles_from_structure(Rig& rig, const SkinBounds& bounds);

}  // namespace sinew
