// Who is in a model: the figure that the options are about, any others beside it, and the scenery.
#pragma once

#include <vector>

#include "commands/body_stages.hpp"
#include "rig/figure_joints.hpp"
#include "sinew/check.hpp"

namespace sinew {

/// All but the lead figure. Most models have none, and then every list is empty.
struct Company {
    struct Figure {
        Plan plan = Plan::other;
        Skeleton skeleton;  ///< In the world.
    };

    std::vector<Owner> owners;   ///< For each point of the mesh.
    std::vector<Figure> others;  ///< Owner 1 and onward.
    bool fused = false;          ///< The figure and its base are one shell.

    [[nodiscard]] bool has_scenery() const;

    /// For `make_body`.
    [[nodiscard]] std::vector<bool> points_of(Owner owner) const;

    /// After an edit of the lead figure that added points.
    void follow_edit(const Mesh& before, const Mesh& after);
};

struct Cast {
    Body body;  ///< The lead figure's: the largest of those that fit a plan.
    Anatomy anatomy;
    Company company;
};

Cast find_cast(Job& job, const Mesh& mesh, const BodyOptions& options);

/// What `check` says of the company, and `rig` warns of.
std::vector<Finding> company_findings(const Mesh& mesh, const Company& company);

}  // namespace sinew
