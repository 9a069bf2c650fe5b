#pragma once

#include "io/gltf/clips/clips.hpp"

namespace sinew {

/// Keys a blink into the clip about every three seconds, if the asset has shapes for one. The eyes are open at both
/// ends, and the clip's other morph keys stay.
void add_blinks(Context& context, const Asset& asset, Clip& clip);

}  // namespace sinew
