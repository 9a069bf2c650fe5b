// A comparison as CSV, and as one HTML page that needs no other file and no script.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "core/mesh.hpp"
#include "sinew/compare.hpp"

namespace sinew {

/// A row for each trial.
std::string comparison_csv(const Comparison& comparison);

/// `heat_maps` has a PNG for some of the trials, by their place in `Comparison::trials`.
std::string comparison_page(const Comparison& comparison, const std::map<std::size_t, std::string>& heat_maps);

/// An SVG plot of mean error against mean time. Each contender is shown by its number, from 1.
std::string comparison_plot(const Comparison& comparison);

/// The error, in percent of the longest side, at the top of the colour scale. It is fixed, so that maps are comparable.
inline constexpr float hottest_error = 3;

/// A PNG of the mesh at rest, from the front and from behind, coloured by each point's error.
std::string heat_map_png(const Mesh& mesh, std::span<const float> errors);

}  // namespace sinew
