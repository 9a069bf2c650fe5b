// What any creature may have beyond its plan.
#pragma once

#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

/// Gives a head its eyes, if they are separate shells, its ears, and the jaw of an open mouth.
void draw_face(SkeletonBuilder& builder);

/// Gives a chain to each pair that the plan left over and that should move, such as a dragon's wings.
void draw_spare_limbs(SkeletonBuilder& builder);

}  // namespace sinew::skeleton
