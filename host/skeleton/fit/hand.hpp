// Fingers, which are too fine for the body's voxels.
#pragma once

#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

/// Draws as many fingers as the left hand `hand` has, or as the hints ask for. Its bone must end at the fingertips.
void draw_fingers(SkeletonBuilder& builder, const Space& space, int hand, bool holding);

}  // namespace sinew::skeleton
