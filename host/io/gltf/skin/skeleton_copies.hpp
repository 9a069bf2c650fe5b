// Some exporters give each mesh its own copy of the skeleton, in the same place.
#pragma once

#include "io/gltf/clips/clips.hpp"

namespace sinew {

/// The asset with every skin on the largest copy, for analysis. Nodes keep their numbers.
Asset with_one_skeleton(const Asset& asset);

/// The clip with keys that move each copy of a joint as it moves the original.
Clip with_copies_keyed(const Asset& asset, Clip clip);

}  // namespace sinew
