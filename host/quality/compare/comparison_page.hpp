// A comparison as CSV, and as one HTML page that needs no other file and no script.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "sinew/compare.hpp"

namespace sinew {

/// A row for each trial.
std::string comparison_csv(const Comparison& comparison);

/// `heat_maps` has a PNG for some of the trials, by their place in `Comparison::trials`.
std::string comparison_page(const Comparison& comparison, const std::map<std::size_t, std::string>& heat_maps);

/// An SVG plot of mean error against mean time. Each contender is shown by its number, from 1.
std::string comparison_plot(const Comparison& comparison);

}  // namespace sinew
