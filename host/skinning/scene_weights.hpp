// Weights for all that a model holds: its lead figure, other figures and scenery.
#pragma once

#include "skeleton/fitted_model.hpp"
#include "skinning/compute_weights.hpp"

namespace sinew {

/// The skeleton with only those joints able to take skin that the lead figure is solved for.
Skeleton solved_joints(const FittedModel& fitted);

/// From the lead figure's solution. No weight crosses a cut, each chain's part is on its chain, and every required
/// bone has some skin.
Weights scene_weights(Context& context, const FittedModel& fitted, const WeightOptions& options,
                      const WeightSolution& solution);

/// Moves the model and its skeleton to the rest pose "t" or "a".
FittedModel in_rest_pose(Context& context, FittedModel fitted, const std::string& pose, const WeightOptions& options);

/// For a skeleton that was given: it says whether there is scenery or another figure, and the shape says where.
SceneSegmentation segment_for_rig(Context& context, const Mesh& mesh, const Rig& rig);

/// Weights for a skeleton that was given. Its helper joints get none: they lie on other bones, and would pull the
/// solve apart.
Weights bind_rig(Context& context, const Mesh& mesh, const SceneSegmentation& scene, const Rig& rig,
                 const WeightOptions& options);

}  // namespace sinew
