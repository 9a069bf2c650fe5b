#pragma once

#include "sinew/export.hpp"

namespace sinew {

/// The library's version, as "major.minor.patch".
SINEW_API const char* version() noexcept;

}  // namespace sinew
