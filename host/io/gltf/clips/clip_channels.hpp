// Which nodes a document's clips animate.
#pragma once

#include <string>
#include <vector>

#include "io/gltf/document.hpp"

namespace sinew {

/// The node that a channel animates, directly or through KHR_animation_pointer; -1 if it animates something else.
int channel_node(const Json& channel);
void set_channel_node(Json& channel, int node);

/// Whether the channel animates a translation, a rotation or a scale.
bool moves_node(const Json& channel);
/// Tests a channel for that, and for a node that is `marked`. It borrows the marks.
std::function<bool(const Json&)> moves_one_of(const std::vector<bool>& marked);

/// Removes the samplers that no channel of the clip uses.
void remove_idle_samplers(Json& clip);

/// Moves the channels of `frozen` nodes to their `targets`, in each clip where all of them have one; -1 is none.
void move_channels(Json& json, const std::vector<bool>& frozen, const std::vector<int>& targets);

/// Removes the channels that move a node marked in `frozen`, their samplers, and any clip that is left with none.
/// So goes the rest of a clip that lost some, if it only moves nodes marked in `unseen`. Returns a phrase for each clip
/// that lost something.
std::vector<std::string> remove_motion(Json& json, const std::vector<bool>& frozen,
                                       const std::vector<bool>& unseen = {});

/// Makes the morph channels of node `from` drive node `to` as well.
void share_morph_channels(Json& json, int from, int to);

}  // namespace sinew
