// Measuring a solid with rays.
#pragma once

#include "surface/volume.hpp"

namespace sinew {

/// How far a ray along the unit vector `direction` runs before it leaves the solid, up to `limit`.
float run_inside(const Volume& volume, Vec3 from, Vec3 direction, float limit = 2);

/// The solid as it is seen from a point, in a plane through that point.
struct CrossSection {
    Vec3 centre;     ///< Of the outline's area.
    float wide = 0;  ///< Half the greatest diameter through the point.
};

CrossSection cross_section(const Volume& volume, Vec3 point, Vec3 normal);

}  // namespace sinew
