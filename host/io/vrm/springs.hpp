// A rig's hair and cloth as live springs, for an avatar's player to simulate.
#pragma once

#include "io/model.hpp"

namespace sinew {

/// Whether the asset states springs of its own, in either version of VRM.
bool has_vrm_springs(const Asset& asset);

/// The asset with a spring of `VRMC_springBone` for each spring chain that has none, and capsules for them to meet.
Asset with_vrm_springs(Context& context, const Asset& asset);

}  // namespace sinew
