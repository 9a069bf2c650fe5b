// What a model holds: the figure that the options are about, any others beside it, and the scenery.
#pragma once

#include <vector>

#include "rig/figure_joints.hpp"
#include "sinew/check.hpp"
#include "skeleton/body_options.hpp"

namespace sinew {

/// All but the lead figure. Most models have none, and then every list is empty.
struct SceneParts {
    struct Figure {
        Plan plan = Plan::other;
        Skeleton skeleton;  ///< In the world.
    };

    std::vector<Owner> owners;   ///< For each point of the mesh.
    std::vector<Figure> others;  ///< Owner 1 and onward.
    bool fused = false;          ///< The figure and its base are one shell.

    [[nodiscard]] bool has_scenery() const;

    /// For `weld_and_voxelize`.
    [[nodiscard]] std::vector<bool> points_of(Owner owner) const;
};

struct SceneSegmentation {
    VoxelizedMesh body;  ///< The lead figure's: the largest of those that fit a plan.
    Anatomy anatomy;
    SceneParts parts;
};

SceneSegmentation segment_scene(Context& context, const Mesh& mesh, const BodyOptions& options);

/// What `check` says of them, and `rig` warns of.
std::vector<Finding> scene_findings(const Mesh& mesh, const SceneParts& parts);

}  // namespace sinew
