// Cutting a model at its joints and measuring the result, until every joint that is left holds and moves.
#pragma once

#include "print/measurement.hpp"
#include "print/print_model.hpp"
#include "sinew/report.hpp"

namespace sinew::print {

struct Figure {
    std::vector<IndexedSolid> solids;
    std::vector<std::string> names{"body"};  ///< For each solid.
};

// Both fill in the gaps and the joints of `report.print`, and refuse a model of which nothing would move.

/// `nearest` is what `signed_distances` gave with `body`.
Figure jointed_creature(Context& context, const PrintModel& model, const DistanceGrid& body,
                        std::span<const int> nearest, const PrintOptions& options, Report& report);

Figure jointed_machine(Context& context, const PrintModel& model, const PrintOptions& options, Report& report);

}  // namespace sinew::print
