// The joints of an artist's skeleton that are there to be animated with, and not to move skin.
#pragma once

#include "core/name_words.hpp"
#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The skeleton with `deforms` cleared on controls, roots on the floor and markers of a bone's end. Controls with no
/// bone below them lose their parents too, so that no bone runs to them. A joint with a role is never changed, nor is
/// a skeleton that would have no bone left.
Skeleton without_controls(const Skeleton& skeleton, const Surface& surface, const Volume& volume);

}  // namespace sinew
