#pragma once

#include "io/bytes.hpp"

namespace sinew {

/// Refuses a PLY file that holds less than its header claims, and returns it with its text tidied.
Bytes prepared_ply(const Bytes& file);

}  // namespace sinew
