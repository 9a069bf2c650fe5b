// From a shape to its skeleton.
#pragma once

#include <string>

#include "sinew/skeleton.hpp"
#include "surface.hpp"
#include "volume.hpp"

namespace sinew {

/// A skeleton for any shape, with no template, in the body's space.
Skeleton free_skeleton(const Surface& surface, const Volume& volume);

}  // namespace sinew
