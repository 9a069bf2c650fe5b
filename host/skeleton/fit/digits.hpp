// Finding fingers on the mesh itself: they are too fine for voxels, and often touch without being joined.
#pragma once

#include <vector>

#include "skeleton/trace/path.hpp"
#include "surface/surface.hpp"

namespace sinew::skeleton {

/// `to_hand` takes the body to a space in which the wrist is the origin and the fingertips lie near y = 1. Each digit
/// runs, in that space, from where it parts from the others to its tip. A mitten has one, or two with its thumb.
std::vector<Path> find_digits(const Surface& surface, const Affine& to_hand);

}  // namespace sinew::skeleton
