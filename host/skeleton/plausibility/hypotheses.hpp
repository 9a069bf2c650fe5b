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

/// The chance that a skeleton in the body's space is right, as far as can be told before it has weights.
float skeleton_confidence(const VoxelizedMesh& body, const Anatomy& anatomy, const Skeleton& skeleton, Stated stated);

/// The anatomy of each rival that has a fair chance, and that the options allow.
std::vector<Anatomy> rival_anatomies(Context& context, const VoxelizedMesh& body, const Anatomy& first,
                                     const BodyOptions& options);

/// `fit_body`. If that skeleton is doubtful, the rivals that the options allow are fitted too, and `anatomy` becomes
/// that of the best.
Skeleton fit_best_hypothesis(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options);

}  // namespace sinew
