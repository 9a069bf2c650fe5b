// Cutting a model at its joints and measuring the result, until every joint that is left holds and moves.
#pragma once

#include <functional>

#include "print/measurement.hpp"
#include "print/print_model.hpp"

namespace sinew::print {

/// `cut` makes the segments, leaving solid the joints that its argument marks. Fills in the gaps and the joints of
/// `measures`, and refuses a model of which nothing would move.
std::vector<IndexedSolid> jointed_solids(Context& context, const PrintModel& model, const PrintOptions& options,
                                         PrintMeasures& measures,
                                         const std::function<Segments(const std::vector<bool>&)>& cut);

}  // namespace sinew::print
