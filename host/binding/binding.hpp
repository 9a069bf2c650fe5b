// From a skeleton to skin weights.
#pragma once

#include "context.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface.hpp"
#include "volume.hpp"

namespace sinew {

/// Weights for each of the surface's points. The skeleton is in the body's space.
Weights bind_surface(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                     int influences);

}  // namespace sinew
