// Scaling, rotating and translating a whole model.
#pragma once

#include "io/asset.hpp"

namespace sinew {

/// A scale about the origin, then a rotation, then a translation.
struct Similarity {
    float scale = 1;
    Quat rotation;
    Vec3 translation;
};

/// With its clips. No node gains a scale: lengths change instead.
Asset transformed(Context& context, const Asset& asset, const Similarity& similarity);

Skeleton transformed(Skeleton skeleton, const Similarity& similarity);

}  // namespace sinew
