// Many files are saved in a frame of some clip, so that their nodes at rest say nothing of how the body stands.
#pragma once

#include "io/gltf/clips/clips.hpp"
#include "io/gltf/node_matrix.hpp"

namespace sinew::animation {

struct BindPose {
    Asset asset;                 ///< With its joints where the mesh was bound. Unchanged if they are near there.
    std::vector<Channel> saved;  ///< One key for each property that this changed: as it was in the file,
    std::vector<Channel> bound;  ///< and as it is now.
};

BindPose in_bind_pose(const Asset& asset);

/// With these transforms, one for each node.
BindPose in_pose(const Asset& asset, std::span<const NodePose> local);

/// `standing.asset`, with clips that play as they did before its rest changed.
Asset with_clips_as_saved(Context& context, const BindPose& standing);

}  // namespace sinew::animation
