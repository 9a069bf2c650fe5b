#pragma once

#include "kernels/csr.hpp"  // IWYU pragma: export
