// What bodies with six and with eight jointed legs have in common.
#pragma once

#include "skeleton/fit/evidence.hpp"
#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::shape {

/// `most_pairs` above `pairs` admits bodies with more legs than the plan's own, such as crabs.
Evidence read_arthropod(const Figure& figure, int pairs, int most_pairs);
void fit_arthropod(SkeletonBuilder& builder, int pairs);

}  // namespace sinew::shape
