// A check of `weight_sources` on a ball that lies partly within a second, as skin does under clothes.
#pragma once

#include "kernels/backend.hpp"

namespace sinew {

/// Each ball has about 2 × `rings`² nodes.
void expect_heat_diffuses_over_layered_balls(Backend& backend, int rings);

}  // namespace sinew
