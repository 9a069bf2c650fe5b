// Morph targets for a figure's face.
#pragma once

#include "face/head.hpp"
#include "io/gltf/skin/rig_additions.hpp"

namespace sinew {

/// The shapes of docs/faces.md that the model does not have under their standard names. One that it has under another
/// name is copied. `jaw` is as from `jaw_space`.
std::vector<MorphShape> face_shapes(Context& context, const Head& head, const Affine& jaw);

}  // namespace sinew
