// Small moves of a fitted skeleton's joints, within what its anatomy allows.
#pragma once

#include <span>
#include <vector>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The skeleton with each `movable` joint moved by as much of its shift as keeps it near, inside the solid and between
/// its neighbours. Mirror images stay so, elbows and knees still bend the way they did, and joints that a naming
/// standard put on a bone follow it. All is in the body's space.
Skeleton with_shifted_joints(const Skeleton& skeleton, std::vector<Vec3> shifts, const std::vector<bool>& movable,
                             const Volume& volume);

}  // namespace sinew
