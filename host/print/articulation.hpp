// Cutting a model at its joints and measuring the result, until every joint that is left holds and moves.
#pragma once

#include "print/measurement.hpp"
#include "print/print_model.hpp"

namespace sinew::print {

// Both fill in the gaps and the joints of `measures`, and refuse a model of which nothing would move.

/// `nearest` is what `signed_distances` gave with `body`.
std::vector<IndexedSolid> jointed_creature(Context& context, const PrintModel& model, const DistanceGrid& body,
                                           std::span<const int> nearest, const PrintOptions& options,
                                           PrintMeasures& measures);

std::vector<IndexedSolid> jointed_machine(Context& context, const PrintModel& model, const PrintOptions& options,
                                          PrintMeasures& measures);

}  // namespace sinew::print
