#pragma once

#include "sinew/geometry.hpp"

namespace sinew {

struct SurfaceSample {
    Vec3 point;
    Vec3 normal;  ///< A unit vector, of either sign.
};

}  // namespace sinew
