#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/gltf/clips.hpp"

namespace sinew {

/// Takes an asset to which `with_rig` has just given the `stored_skeleton` of `donor`, and gives its joints the donor's
/// own nodes: their local transforms, and whatever stands above, between and below them. An engine can then drive both
/// models with one skeleton. `clips` are the donor's; `dropped` gains a line for each that animated something else as
/// well.
Asset with_hierarchy_of(Context& context, const Asset& asset, const Asset& donor, std::span<const Clip> clips,
                        std::vector<std::string>& dropped);

}  // namespace sinew
