// A file with no mesh need not rest in a pose. In many BVH files each offset runs along its bone's own X, and only
// the frames show a body.
#pragma once

#include <functional>

#include "animation/retarget/bind_pose.hpp"
#include "rig/rig.hpp"

namespace sinew::animation {

/// The asset standing in a pose that is taken from `clip`, if its own rest pose is no body's, or lies on its side.
/// `rig_of` finds the roles of a posed copy.
BindPose in_rest_pose_from_motion(const Asset& asset, const Clip& clip, const std::function<Rig(const Asset&)>& rig_of);

}  // namespace sinew::animation
