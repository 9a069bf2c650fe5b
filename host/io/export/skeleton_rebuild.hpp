// Changing a finished rig's skeleton, and keeping its clips.
#pragma once

#include "io/asset.hpp"
#include "io/model.hpp"
#include "rig/rig.hpp"

namespace sinew {

SkinnedModel open_rig(Context& context, const Asset& asset);

/// The rig on `skeleton`, with unit scales. A joint with the name of an old one takes its weights, its rules and its
/// motion in every clip, wherever it now rests. Each joint that has weight must be among them. With `reposed`,
/// `skeleton` is that of a rig that was rebuilt already, in another rest pose.
Asset with_skeleton(Context& context, const SkinnedModel& skinned, const Skeleton& skeleton,
                    std::vector<std::string>& dropped, bool reposed = false);

}  // namespace sinew
