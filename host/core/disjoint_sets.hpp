#pragma once

#include "kernels/disjoint_sets.hpp"  // IWYU pragma: export
