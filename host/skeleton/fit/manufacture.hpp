// Signs that a shape was built and not grown.
#pragma once

#include "surface/surface.hpp"

namespace sinew::shape {

/// Each from 0 to 1.
struct Manufacture {
    float squareness = 0;  ///< The share of the area that faces along one of the body's axes.
    float sameness = 0;    ///< The share that has its image in the better of the other two mirrors.
    float roundness = 0;   ///< The share that is the same when turned about the upright; never under 0.6.
};

Manufacture signs_of_manufacture(const Surface& surface);

}  // namespace sinew::shape
