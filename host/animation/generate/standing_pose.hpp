// The pose from which clips on the ground start, whatever pose the body was modelled in.
#pragma once

#include "animation/normalized_rig.hpp"

namespace sinew::animation {

/// A biped's arms hang, spread wings are folded, and a dinosaur's back and tail are level. The legs are left to IK.
Pose standing_pose(const NormalizedRig& body);

}  // namespace sinew::animation
