// Plays one skeleton's clip on another.
#pragma once

#include "animation/generate/pose_operations.hpp"
#include "animation/retarget/joint_matches.hpp"
#include "animation/retarget/motion_source.hpp"

namespace sinew::animation {

/// `clip` is one of the source's, and `matches` come from `match_joints`. A cycle that travels, or any clip that goes
/// far, has its steady progress taken out of the poses and put in the path.
PoseSequence retarget(Context& context, const MotionSource& source, const Clip& clip, const NormalizedRig& target,
                      std::span<const JointMatch> matches, const Timing& timing);

}  // namespace sinew::animation
