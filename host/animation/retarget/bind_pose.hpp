// Many files are saved in a frame of some clip, so that their nodes at rest say nothing of how the body stands.
#pragma once

#include "io/gltf/clips.hpp"

namespace sinew::motion {

struct BindPose {
    Asset asset;                 ///< With its joints where the mesh was bound. Unchanged if they are near there.
    std::vector<Channel> saved;  ///< One key for each property that this changed: as it was in the file,
    std::vector<Channel> bound;  ///< and as it is now.
};

BindPose in_bind_pose(const Asset& asset);

/// Adds each of `holds` whose property the clip leaves alone.
void hold_the_rest(Clip& clip, std::span<const Channel> holds);

/// `standing.asset`, with clips that play as they did before its rest changed.
Asset with_clips_as_saved(Context& context, const BindPose& standing);

}  // namespace sinew::motion
