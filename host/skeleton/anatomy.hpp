// From a shape to its body plan and its skeleton. All is in the body's space.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rig/plan.hpp"
#include "sinew/skeleton.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

namespace skeleton {
struct Body;
struct Labels;
}  // namespace skeleton

/// What the user knows better than we can guess.
struct Hints {
    std::optional<Plan> plan;                   ///< A creature's.
    std::optional<Vec3> up, forward;            ///< Unit vectors.
    std::optional<int> fingers;                 ///< On each hand, the thumb included: 0 to 5.
    std::shared_ptr<const PointNetwork> model;  ///< Null for the built-in one.
};

struct PlanScore {
    Plan plan = Plan::none;
    float score = 0;     ///< The network's probability.
    std::string reason;  ///< A clause: what the body is more like. Empty for the best plan.
};

struct Anatomy {
    Plan plan = Plan::none;          ///< A creature's, or `none`.
    float confidence = 0;            ///< The plan's score.
    std::string reason;              ///< A clause, such as "it is shaped like an insect".
    Vec3 up, forward;                ///< The creature's own. Its left is up × forward.
    std::vector<PlanScore> ranking;  ///< Every plan, the best first.
    bool of_blocks = false;          ///< A biped that was read from its boxes.
    std::shared_ptr<const skeleton::Body> body;
    std::shared_ptr<const skeleton::Labels> labels;

    /// That of the skeleton that it gets.
    [[nodiscard]] Plan rigged_plan() const { return plan == Plan::none ? Plan::other : plan; }
};

/// Completes "it is shaped like", for a creature's plan or `none`.
std::string likeness_of(Plan plan);

Anatomy recognise(Backend& backend, const Surface& surface, const Volume& volume, const Hints& hints = {});

/// Each joint is named for its role; docs/skeletons.md lists them. A thing of plan "none" is rigged as "other".
Skeleton fit_skeleton(const Surface& surface, const Volume& volume, const Anatomy& anatomy, const Hints& hints = {});

}  // namespace sinew
