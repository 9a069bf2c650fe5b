// A file's clips, and the skeleton that they were made for.
#pragma once

#include <map>

#include "animation/normalized_rig.hpp"
#include "io/gltf/clips/clips.hpp"

namespace sinew::animation {

struct MotionSource {
    Asset asset;  ///< In its bind pose, and with a skin even if the file had none.
    NormalizedRig body;
    std::vector<Clip> clips;  ///< Those that move a joint.
    bool has_mesh = false;
};

/// `roles` overrides what is found for the bones that it names, and an empty one leaves a bone out. Refuses an asset
/// with no such clip.
MotionSource read_motion(Context& context, const Asset& asset, const std::map<std::string, std::string>& roles);

}  // namespace sinew::animation
