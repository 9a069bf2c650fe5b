// Other plans and facings than the network's first choice, and trying them where that one is doubtful.
#pragma once

#include <string>
#include <vector>

#include "skeleton/body_options.hpp"
#include "skeleton/plausibility/assessment.hpp"

namespace sinew {

/// A way to read a body, with its axes as the options spell them.
struct Hypothesis {
    Plan plan = Plan::other;
    std::string up, forward;
    float score = 0;  ///< The network's probability for that in which it differs.
};

/// Those that differ from `anatomy` in plan, facing or way up, the likeliest first.
std::vector<Hypothesis> rival_hypotheses(const VoxelizedMesh& body, const Anatomy& anatomy);

Stated stated_by(const BodyOptions& options);

/// `fit_body`. If that skeleton is doubtful, the rivals that the options allow are fitted too, and `anatomy` becomes
/// that of the best.
Skeleton fit_best_hypothesis(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options);

}  // namespace sinew
