// From the doubts to one probability, by logistic regression.
#pragma once

#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

/// The probability that the rig has the right plan and facing, and all its limbs in their places.
float confidence_of(const Doubts& doubts);

/// The doubt that lowers it most, against a sound rig's usual value.
Doubt chief_doubt(const Doubts& doubts);

}  // namespace sinew
