#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/gltf/clips/clips.hpp"

namespace sinew {

/// Takes an asset to which `with_skin` has just given the `stored_skeleton` of `source`, and gives its joints the
/// source's own nodes: their local transforms, and whatever stands above, between and below them. An engine can then
/// drive both models with one skeleton. `clips` are the source's; `dropped` gains a line for each that animated
/// something else as well.
Asset with_source_hierarchy(Context& context, const Asset& asset, const Asset& source, std::span<const Clip> clips,
                            std::vector<std::string>& dropped);

}  // namespace sinew
