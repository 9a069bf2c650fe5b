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

namespace shape {
struct Body;
}

/// What the user knows better than we can guess.
struct Hints {
    std::optional<Plan> plan;         ///< A creature's.
    std::optional<Vec3> up, forward;  ///< Unit vectors.
    std::optional<int> fingers;       ///< On each hand, the thumb included: 0 to 5.
};

struct PlanScore {
    Plan plan = Plan::none;
    float score = 0;     ///< From 0 to 1.
    std::string reason;  ///< A clause: what speaks most against it. Empty if nothing does.
};

struct Anatomy {
    Plan plan = Plan::none;          ///< A creature's, or `none`.
    float confidence = 0;            ///< From 0 to 1: how well it fits, and how far it leads the next.
    std::string reason;              ///< A clause, such as "it stands upright on two legs, with arms and a head".
    Vec3 up, forward;                ///< The creature's own. Its left is up × forward.
    std::vector<PlanScore> ranking;  ///< Every plan, the best first.
    bool of_blocks = false;          ///< A biped that was read from its boxes.
    std::shared_ptr<const shape::Body> body;

    /// That of the skeleton that it gets.
    [[nodiscard]] Plan rigged_plan() const { return plan == Plan::none ? Plan::other : plan; }
};

Anatomy recognise(const Surface& surface, const Volume& volume, const Hints& hints = {});

/// Each joint is named for its role; docs/skeletons.md lists them. A thing of plan "none" is rigged as "other".
Skeleton fit_skeleton(const Surface& surface, const Volume& volume, const Anatomy& anatomy, const Hints& hints = {});

}  // namespace sinew
