// The body plans. Each has a file in plans/, and a line in the table in recognise.cpp.
#pragma once

#include "skeleton/fit/limb_features.hpp"
#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

// Each draws its plan's skeleton, or as much of it as the figure has parts for.
void fit_biped(SkeletonBuilder& builder);
void fit_quadruped(SkeletonBuilder& builder);
void fit_hexapod(SkeletonBuilder& builder);
void fit_octopod(SkeletonBuilder& builder);
void fit_avian(SkeletonBuilder& builder);
void fit_serpentine(SkeletonBuilder& builder);
void fit_aquatic(SkeletonBuilder& builder);
void fit_free(SkeletonBuilder& builder);

}  // namespace sinew::skeleton
