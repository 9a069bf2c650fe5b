#pragma once

#include "io/asset.hpp"

namespace sinew {

/// A VRM 1.0 asset with every preset expression that its face shapes can make, and a look-at by its eye bones or else
/// by those expressions. What it has already stays.
Asset with_vrm_expressions(Context& context, const Asset& asset);

}  // namespace sinew
