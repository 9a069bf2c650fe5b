#pragma once

#include <span>
#include <string>

#include "core/mesh.hpp"

namespace sinew {

/// The error, in percent of the longest side, at the top of the colour scale. It is fixed, so that maps are comparable.
inline constexpr float hottest_error = 3;

/// A PNG of the mesh at rest, from the front and from behind, coloured by each point's error.
std::string heat_map_png(const Mesh& mesh, std::span<const float> errors);

}  // namespace sinew
