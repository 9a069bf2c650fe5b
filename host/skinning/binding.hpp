// From a skeleton to skin weights.
#pragma once

#include <string>

#include "core/context.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "skinning/methods/methods.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// Weights for each of the surface's points. The skeleton is in body space.
Weights bind_surface(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                     int influences, const std::string& method = "auto", const SettingValues& settings = {},
                     const CoarseRefiner& refine = {});

}  // namespace sinew
