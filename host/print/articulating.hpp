// Cutting a model at its joints and gauging the result, until every joint that is left holds and moves.
#pragma once

#include "print/blank.hpp"
#include "print/gauging.hpp"
#include "sinew/report.hpp"

namespace sinew::print {

struct Figure {
    std::vector<Gauged> solids;
    std::vector<std::string> names{"body"};  ///< For each solid.
};

// Both fill in the gaps and the joints of `report.print`, and refuse a model of which nothing would move.

/// `nearest` is what `filled_block` gave with `body`.
Figure jointed_creature(Context& context, const Blank& blank, const Block& body, std::span<const int> nearest,
                        const PrintOptions& options, Report& report);

Figure jointed_machine(Context& context, const Blank& blank, const PrintOptions& options, Report& report);

}  // namespace sinew::print
