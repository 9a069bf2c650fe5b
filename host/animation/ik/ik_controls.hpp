// Target and pole nodes. They are no joints, so they carry no weight and count against no budget.
#pragma once

#include "io/asset.hpp"
#include "rig/rig.hpp"

namespace sinew::animation {

/// The asset with a group "Controls" that holds a target for each of `ik_limbs`, and a pole for each of two bones.
/// `rig` is its own, in world space. docs/animation.md has the format.
Asset with_controls(const Asset& asset, const Rig& rig);

/// For an asset whose skeleton has been replaced.
Asset without_controls(const Asset& asset);

}  // namespace sinew::animation
