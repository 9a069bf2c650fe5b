// From the network's classes to body plans.
#pragma once

#include "skeleton/anatomy.hpp"

namespace sinew {

/// Every plan, the likeliest first.
std::vector<PlanScore> ranked_plans(const skeleton::Labels& labels);

}  // namespace sinew
