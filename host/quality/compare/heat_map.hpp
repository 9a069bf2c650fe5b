#pragma once

#include <span>
#include <string>

#include "core/mesh.hpp"

namespace sinew {

/// The error, in percent of the longest side, that takes the brightest colour. All maps share it, so that they compare.
inline constexpr float hottest_error = 3;

/// A PNG of the mesh at rest, from the front and from behind, coloured by each point's error.
std::string heat_map_png(const Mesh& mesh, std::span<const float> errors);

}  // namespace sinew
