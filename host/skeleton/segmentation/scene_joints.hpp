// The joints of scenery and of other figures.
#pragma once

#include "rig/t_pose.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

/// The lead figure's skeleton, in the world, with a root on the floor. The other figures hang from that, and so does
/// a joint for the scenery.
Skeleton with_scene_joints(Skeleton skeleton, const SceneParts& parts, const Stance& stance);

/// Leaves only one owner's joints able to take skin.
Skeleton joints_of(Skeleton skeleton, Owner owner);

}  // namespace sinew
