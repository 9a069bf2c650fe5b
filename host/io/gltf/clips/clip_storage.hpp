// Clips in a document that is being edited, on any of its nodes.
#pragma once

#include <functional>

#include "io/gltf/clips/clips.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/node_matrix.hpp"

namespace sinew {

/// Only the channels that are `wanted`, given their node and property, if that is set.
Clip read_clip(const Document& document, const Json& animation, const std::function<bool(int, Animated)>& wanted = {});

/// As glTF stores it.
Json channel_target(const Channel& channel);

void add_channels(Document& document, Json& animation, std::span<const Channel> channels);
/// Adds it unless it has no channel, with glTF's default interpolation left unstated.
void add_clip(Document& document, const Clip& clip);

/// Each node's own transform at this time.
std::vector<NodePose> local_poses(const Json& json, const Clip& clip, float time);

/// As `sample_clip`, for these nodes.
std::vector<NodeMatrix> sample_nodes(const Json& json, std::span<const int> nodes, const Clip& clip,
                                     std::span<const float> times);

/// As `clip_from_poses`, for these nodes. Any other node moves with its parent.
std::vector<Channel> node_channels(const Json& json, const std::vector<int>& nodes, std::span<const float> times,
                                   std::span<const NodeMatrix> poses);

/// `times`, which rise and hold every key, and one more `gap` seconds before each jump of a STEP channel.
std::vector<float> with_step_holds(std::vector<float> times, const Clip& clip, float gap);

/// Whether the clip's nodes move, and only by jumps.
bool moves_only_in_steps(const Clip& clip);

}  // namespace sinew
