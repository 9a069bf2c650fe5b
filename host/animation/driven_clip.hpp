// Clips that carry the keys of a rig's helper joints and correctives, since glTF has no drivers.
#pragma once

#include "io/gltf/clips/clips.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// The clip with its helpers' and correctives' keys made anew from their rules. The keys of every other joint and
/// morph target stay. `rig` is the asset's own, in world space.
Clip with_driven_keys(Context& context, const Asset& asset, const Rig& rig, Clip clip);

/// The asset with such keys in each of its clips.
Asset with_driven_clips(Context& context, const Asset& asset, const Rig& rig);

/// The clip "range_of_motion": each named pose, then each kind of joint through its range, from rest and back.
Clip range_of_motion_clip(Context& context, const Asset& asset, const Rig& rig);

}  // namespace sinew
