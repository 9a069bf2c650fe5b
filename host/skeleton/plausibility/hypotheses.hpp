// Other plans and facings than the network's first choice, and trying them where that one is doubtful.
#pragma once

#include <functional>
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

/// The chance that a skeleton in the body's space is right, as far as can be told before it has weights.
float skeleton_confidence(const VoxelizedMesh& body, const Anatomy& anatomy, const Skeleton& skeleton, Stated stated);

/// Fits `anatomy`, and then, unless its confidence is above `sure_enough`, the rivals that the options allow. `anatomy`
/// becomes that of the best. `fit` may revise the one that it is given.
Skeleton most_plausible_fit(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options,
                            float sure_enough, const std::function<Skeleton(Anatomy&)>& fit);

/// That, by `fit_body`, and with rivals only for a skeleton that is doubtful.
Skeleton fit_best_hypothesis(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options);

}  // namespace sinew
