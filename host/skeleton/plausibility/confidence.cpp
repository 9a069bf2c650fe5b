#include "skeleton/plausibility/doubts.hpp"

#include <algorithm>
#include <cmath>

#include "skeleton/plausibility/confidence_table.hpp"

namespace sinew {
namespace {

static_assert(std::size(doubt_terms) == doubt_names.size());

/// In log odds. The square root lets small doubts count, and keeps one large doubt from swamping the fit.
float cost_of(const DoubtTerm& term, const Doubts& doubts) {
    return term.weight * (std::sqrt(doubts[term.doubt].value) - term.usual);
}

}  // namespace

float confidence_of(const Doubts& doubts) {
    float log_odds = usual_log_odds;
    for (const DoubtTerm& term : doubt_terms) log_odds -= cost_of(term, doubts);
    return 1 / (1 + std::exp(-log_odds));
}

Doubt chief_doubt(const Doubts& doubts) {
    return std::ranges::max(doubt_terms, {}, [&](const DoubtTerm& term) { return cost_of(term, doubts); }).doubt;
}

}  // namespace sinew
