#pragma once

#include "io/gltf/rig_notes.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// The rig of an asset, in world space. `mesh` is its `flatten`. Refuses one that has no skin.
Rig read_rig(Context& context, const Asset& asset, const Mesh& mesh);

}  // namespace sinew
